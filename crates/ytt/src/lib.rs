//! The ytt engine: templates, overlays, data values, schemas and libraries.
