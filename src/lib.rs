//! Overprint stamps Kubernetes objects from layered supply-chain templates.
