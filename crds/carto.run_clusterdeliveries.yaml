---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterdeliveries.carto.run
spec:
  group: carto.run
  names:
    kind: ClusterDelivery
    listKind: ClusterDeliveryList
    plural: clusterdeliveries
    shortNames:
    - cd
    singular: clusterdelivery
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
        description: The steps that deploy the Deliverables it selects.
        properties:
          spec:
            properties:
              params:
                description: Parameters for every step.
                items:
                  description: A parameter. Set exactly one of value and default.
                  properties:
                    default:
                      description: A value that the owner may override.
                      x-kubernetes-preserve-unknown-fields: true
                    name:
                      description: The parameter's name.
                      type: string
                    value:
                      description: A value that the owner cannot override.
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - name
                  type: object
                type: array
              resources:
                description: The steps, in the order in which they are stamped.
                items:
                  description: 'One step: a template, and the outputs of earlier steps that it receives.'
                  properties:
                    configs:
                      description: Configuration from earlier steps. The template reads it under configs, or config if there is one.
                      items:
                        properties:
                          name:
                            description: The name under which the template reads the input.
                            type: string
                          resource:
                            description: The step that provides it.
                            type: string
                        required:
                        - name
                        - resource
                        type: object
                      type: array
                    deployment:
                      description: The deployment from an earlier step. The template reads it under deployment.
                      properties:
                        resource:
                          description: The step that provides it.
                          type: string
                      required:
                      - resource
                      type: object
                    name:
                      description: The step's name, unique in the blueprint.
                      type: string
                    params:
                      description: Parameters for this step. They override those of the blueprint.
                      items:
                        description: A parameter. Set exactly one of value and default.
                        properties:
                          default:
                            description: A value that the owner may override.
                            x-kubernetes-preserve-unknown-fields: true
                          name:
                            description: The parameter's name.
                            type: string
                          value:
                            description: A value that the owner cannot override.
                            x-kubernetes-preserve-unknown-fields: true
                        required:
                        - name
                        type: object
                      type: array
                    sources:
                      description: Sources from earlier steps. The template reads them under sources, or source if there is one.
                      items:
                        properties:
                          name:
                            description: The name under which the template reads the input.
                            type: string
                          resource:
                            description: The step that provides it.
                            type: string
                        required:
                        - name
                        - resource
                        type: object
                      type: array
                    templateRef:
                      description: The template to stamp.
                      properties:
                        kind:
                          description: The kind of template.
                          enum:
                          - ClusterSourceTemplate
                          - ClusterDeploymentTemplate
                          - ClusterTemplate
                          - ClusterConfigTemplate
                          type: string
                        name:
                          description: The template's name.
                          minLength: 1
                          type: string
                        options:
                          description: Alternatives, of which the owner must match exactly one best.
                          items:
                            description: Set exactly one of name and passThrough.
                            properties:
                              name:
                                description: The template's name.
                                minLength: 1
                                type: string
                              passThrough:
                                description: The name of an input that becomes the step's output, with nothing stamped.
                                type: string
                              selector:
                                description: The owners that take this option.
                                properties:
                                  matchExpressions:
                                    description: Tests of the owner's labels.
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
                                  matchFields:
                                    description: Tests of the owner's fields.
                                    items:
                                      description: A test of one field.
                                      properties:
                                        key:
                                          description: A JSONPath from the object's root, such as spec.source.git.url.
                                          minLength: 1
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
                                  matchLabels:
                                    additionalProperties:
                                      type: string
                                    description: Labels that the owner must have, with these values.
                                    type: object
                                type: object
                                x-kubernetes-map-type: atomic
                            required:
                            - selector
                            type: object
                          minItems: 2
                          type: array
                      required:
                      - kind
                      type: object
                  required:
                  - name
                  - templateRef
                  type: object
                type: array
              selector:
                additionalProperties:
                  type: string
                description: Labels that an owner must have, with these values. Of the blueprints whose terms all hold, the one with the most terms is used.
                type: object
              selectorMatchExpressions:
                description: Tests of the owner's labels.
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
              selectorMatchFields:
                description: Tests of the owner's fields.
                items:
                  description: A test of one field.
                  properties:
                    key:
                      description: A JSONPath from the object's root, such as spec.source.git.url.
                      minLength: 1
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
              serviceAccountRef:
                description: The service account that stamps for owners that name none.
                properties:
                  name:
                    description: The account's name.
                    type: string
                  namespace:
                    description: 'The account''s namespace: the owner''s by default.'
                    type: string
                required:
                - name
                type: object
            required:
            - resources
            type: object
          status:
            default:
              observedGeneration: -1
            description: Whether the blueprint can be used.
            properties:
              conditions:
                description: TemplatesReady and Ready.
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
              observedGeneration:
                description: The generation of the blueprint that this status describes.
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
