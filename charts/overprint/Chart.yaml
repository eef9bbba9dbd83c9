apiVersion: v2
name: overprint
description: A controller that stamps objects from layered supply-chain templates, and replaces Cartographer in place
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">= 1.32.0-0"
keywords: [cartographer, gitops, supply-chain, ytt]
