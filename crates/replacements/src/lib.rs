//! Kustomize-style replacements that reach into lists and embedded documents.
