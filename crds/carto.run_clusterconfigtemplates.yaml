---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterconfigtemplates.carto.run
spec:
  group: carto.run
  names:
    kind: ClusterConfigTemplate
    listKind: ClusterConfigTemplateList
    plural: clusterconfigtemplates
    shortNames:
    - cct
    singular: clusterconfigtemplate
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Stamps an object that provides configuration, and passes the configuration to later steps.
        properties:
          spec:
            description: The fields of every template that a blueprint's step can name.
            properties:
              additional_ytt_files:
                description: ConfigMaps whose keys are further ytt files, laid over the template in this order.
                items:
                  description: A set of ConfigMaps. They go by the annotation carto.run/ytt-order, then by name; their keys go by name.
                  properties:
                    namespace:
                      description: The namespace of the ConfigMaps. Whoever can write ConfigMaps there can change what the template stamps.
                      minLength: 1
                      type: string
                    required:
                      description: If true, nothing is stamped until a ConfigMap matches.
                      type: boolean
                    selector:
                      description: The labels of the ConfigMaps. A selector with no terms is refused.
                      properties:
                        matchExpressions:
                          description: Tests of a ConfigMap's labels.
                          items:
                            description: A test of one label.
                            properties:
                              key:
                                description: The label's key.
                                type: string
                              operator:
                                description: In, NotIn, Exists or DoesNotExist.
                                type: string
                              values:
                                description: The values for In and NotIn. The other operators take none.
                                items:
                                  type: string
                                type: array
                            required:
                            - key
                            - operator
                            type: object
                          type: array
                        matchLabels:
                          additionalProperties:
                            type: string
                          description: Labels that a ConfigMap must have, with these values.
                          type: object
                        match_labels:
                          description: 'A shorthand: "key" must exist, "key=value" must be equal.'
                          items:
                            type: string
                          type: array
                      type: object
                  required:
                  - namespace
                  type: object
                type: array
              configPath:
                description: A JSONPath to the configuration in the stamped object.
                type: string
              healthRule:
                description: Decides whether the stamped object is healthy. Without a rule, it is healthy once its outputs can be read.
                properties:
                  alwaysHealthy:
                    description: Set to {} to count the object as healthy once it exists.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  multiMatch:
                    description: Health from several conditions and fields.
                    properties:
                      healthy:
                        description: The object is healthy if all of these terms hold and none under unhealthy does.
                        properties:
                          matchConditions:
                            description: Tests of the object's conditions.
                            items:
                              properties:
                                status:
                                  description: The status that it must have.
                                  type: string
                                type:
                                  description: The type of the condition.
                                  type: string
                              required:
                              - status
                              - type
                              type: object
                            type: array
                          matchFields:
                            description: Tests of the object's fields.
                            items:
                              description: A test of one field.
                              properties:
                                key:
                                  description: A JSONPath from the object's root, such as spec.source.git.url.
                                  minLength: 1
                                  type: string
                                messagePath:
                                  description: A JSONPath to text that explains the match, for the Healthy condition's message.
                                  type: string
                                operator:
                                  description: How the field is tested.
                                  enum:
                                  - In
                                  - NotIn
                                  - Exists
                                  - DoesNotExist
                                  type: string
                                values:
                                  description: The values for In and NotIn. The other operators take none.
                                  items:
                                    type: string
                                  type: array
                              required:
                              - key
                              - operator
                              type: object
                            type: array
                        type: object
                      unhealthy:
                        description: The object is unhealthy if any of these terms holds.
                        properties:
                          matchConditions:
                            description: Tests of the object's conditions.
                            items:
                              properties:
                                status:
                                  description: The status that it must have.
                                  type: string
                                type:
                                  description: The type of the condition.
                                  type: string
                              required:
                              - status
                              - type
                              type: object
                            type: array
                          matchFields:
                            description: Tests of the object's fields.
                            items:
                              description: A test of one field.
                              properties:
                                key:
                                  description: A JSONPath from the object's root, such as spec.source.git.url.
                                  minLength: 1
                                  type: string
                                messagePath:
                                  description: A JSONPath to text that explains the match, for the Healthy condition's message.
                                  type: string
                                operator:
                                  description: How the field is tested.
                                  enum:
                                  - In
                                  - NotIn
                                  - Exists
                                  - DoesNotExist
                                  type: string
                                values:
                                  description: The values for In and NotIn. The other operators take none.
                                  items:
                                    type: string
                                  type: array
                              required:
                              - key
                              - operator
                              type: object
                            type: array
                        type: object
                    required:
                    - healthy
                    - unhealthy
                    type: object
                  singleConditionType:
                    description: The type of the object's condition whose status is its health.
                    type: string
                type: object
              lifecycle:
                default: mutable
                description: 'mutable: one object is kept up to date. immutable: each change creates a new object, a run. tekton: as immutable, with health read from the Succeeded condition.'
                enum:
                - mutable
                - immutable
                - tekton
                type: string
              params:
                description: Parameters, which the template reads under params.
                items:
                  properties:
                    default:
                      description: Its value, unless the blueprint or the owner gives another.
                      x-kubernetes-preserve-unknown-fields: true
                    name:
                      description: The parameter's name.
                      type: string
                  required:
                  - default
                  - name
                  type: object
                type: array
              replacements:
                description: Replacements in kustomize's syntax (source or sourceValue, and targets), run after all ytt layers. A sourceValue may hold $(path)$ tags. Paths may continue into strings that hold JSON, YAML or TOML.
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              retentionPolicy:
                description: 'How many finished runs are kept: 10 of each kind by default. Not for the mutable lifecycle.'
                properties:
                  maxFailedRuns:
                    description: How many failed runs are kept.
                    format: int64
                    minimum: 1.0
                    type: integer
                  maxSuccessfulRuns:
                    description: How many successful runs are kept.
                    format: int64
                    minimum: 1.0
                    type: integer
                required:
                - maxFailedRuns
                - maxSuccessfulRuns
                type: object
              template:
                description: The object to stamp. A string in it may hold $(path)$ tags, which are read from the context.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              ytt:
                description: 'A ytt template as one string, or a list of ytt files: the base first, then its overlays. An entry is a string, or {name, content} so that other files can load it.'
                x-kubernetes-preserve-unknown-fields: true
            required:
            - configPath
            type: object
          status:
            default:
              observedGeneration: -1
            description: The layers that the template renders from, and whether they are usable.
            properties:
              conditions:
                description: Ready is False while a layer is broken or missing, and nothing is stamped from the template.
                items:
                  description: One aspect of an object's state.
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: Why, as a sentence for people. It may be empty.
                      type: string
                    observedGeneration:
                      description: The generation of the object that the condition was worked out for.
                      format: int64
                      type: integer
                    reason:
                      description: Why, as one word for programs.
                      type: string
                    status:
                      description: Whether the condition holds.
                      enum:
                      - 'True'
                      - 'False'
                      - Unknown
                      type: string
                    type:
                      description: The aspect, such as Ready.
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              layers:
                description: The layers, in the order in which they apply.
                items:
                  properties:
                    digest:
                      description: The SHA-256 of its content.
                      type: string
                    kind:
                      description: 'How it is read: object, yaml, yaml-library, starlark, text, text-library, data or replacements.'
                      type: string
                    name:
                      description: The layer's file name, by which others load it.
                      type: string
                    origin:
                      description: 'Where it is written: a field of the template, or a ConfigMap.'
                      type: string
                  required:
                  - digest
                  - kind
                  - name
                  - origin
                  type: object
                type: array
              observedGeneration:
                description: The generation of the template that this status describes.
                format: int64
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
