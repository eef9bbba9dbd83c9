- sourceValue: {name: REGION, value: eu-north-1}
  targets:
  - select: {kind: Service}
    fieldPaths: ["spec.template.spec.containers.[name=app].env.-"]
    options: {create: true}
