---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: runnables.carto.run
spec:
  group: carto.run
  names:
    kind: Runnable
    listKind: RunnableList
    plural: runnables
    shortNames:
    - run
    singular: runnable
  scope: Namespaced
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
        description: Creates a new run from a ClusterRunTemplate whenever its inputs change, and reports the outputs.
        properties:
          spec:
            properties:
              inputs:
                additionalProperties:
                  x-kubernetes-preserve-unknown-fields: true
                description: Values of any type, which the template reads under runnable.spec.inputs.
                type: object
              retentionPolicy:
                default:
                  maxFailedRuns: 10
                  maxSuccessfulRuns: 10
                description: How many finished runs are kept.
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
              runTemplateRef:
                description: The template of the runs.
                properties:
                  kind:
                    description: 'Ignored: the template is always a ClusterRunTemplate.'
                    type: string
                  name:
                    description: The template's name.
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              selector:
                description: Selects one object, which the template reads under selected.
                properties:
                  matchingLabels:
                    additionalProperties:
                      type: string
                    description: Labels that exactly one object of that kind has, in this namespace or, if the kind has none, in the cluster.
                    type: object
                  resource:
                    description: The kind of object.
                    properties:
                      apiVersion:
                        description: The object's group and version.
                        type: string
                      kind:
                        description: The object's kind.
                        type: string
                    type: object
                required:
                - matchingLabels
                - resource
                type: object
              serviceAccountName:
                description: The service account, in this namespace, that runs are created as. It is default if not set.
                type: string
            required:
            - runTemplateRef
            type: object
          status:
            default:
              observedGeneration: -1
            description: The current run, and the outputs of the newest one that succeeded.
            properties:
              conditions:
                description: RunTemplateReady, StampedObjectCondition and Ready.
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
              currentRun:
                description: What the run in stampedRef was made from, so that it is not made twice.
                properties:
                  digest:
                    description: The SHA-256 of the rendering that the run stands for.
                    type: string
                  number:
                    description: The run's place among the runs of its step, from 1. It is 0 for a run that Cartographer made.
                    format: int64
                    type: integer
                required:
                - digest
                - number
                type: object
              observedGeneration:
                description: The generation of the Runnable that this status describes.
                format: int64
                type: integer
              outputs:
                additionalProperties:
                  x-kubernetes-preserve-unknown-fields: true
                description: The outputs of the newest run that succeeded.
                type: object
              stampedRef:
                description: The current run.
                properties:
                  apiVersion:
                    description: The object's group and version.
                    type: string
                  fieldPath:
                    description: Not set.
                    type: string
                  kind:
                    description: The object's kind.
                    type: string
                  name:
                    description: The object's name.
                    type: string
                  namespace:
                    description: The object's namespace.
                    type: string
                  resource:
                    description: The kind's plural and group, as kubectl get takes them.
                    type: string
                  resourceVersion:
                    description: Not set.
                    type: string
                  uid:
                    description: Not set.
                    type: string
                type: object
                x-kubernetes-map-type: atomic
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
