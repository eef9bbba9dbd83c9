---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: deliverables.carto.run
spec:
  group: carto.run
  names:
    categories:
    - all
    kind: Deliverable
    listKind: DeliverableList
    plural: deliverables
    shortNames:
    - dlv
    singular: deliverable
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.source['git.url','image']
      name: Source
      type: string
    - jsonPath: .status.deliveryRef.name
      name: Delivery
      type: string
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
        description: Configuration, for a ClusterDelivery to deploy. Its labels and fields select the delivery.
        properties:
          spec:
            properties:
              params:
                description: Parameters for the templates. One that the delivery sets with value cannot be overridden.
                items:
                  properties:
                    name:
                      description: The parameter's name.
                      type: string
                    value:
                      description: Its value, of any type.
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - name
                  - value
                  type: object
                type: array
              serviceAccountName:
                description: The service account, in this namespace, that objects are stamped as. By default the delivery's, else default.
                type: string
              source:
                description: Where the configuration is.
                properties:
                  git:
                    description: A Git repository.
                    properties:
                      ref:
                        description: What to check out.
                        properties:
                          branch:
                            description: A branch to follow.
                            type: string
                          commit:
                            description: A commit's hash.
                            type: string
                          tag:
                            description: A tag.
                            type: string
                        type: object
                      url:
                        description: The repository's URL.
                        type: string
                    type: object
                  image:
                    description: An OCI image that holds the files.
                    type: string
                  subPath:
                    description: The folder to use within the source.
                    type: string
                type: object
            type: object
          status:
            default:
              observedGeneration: -1
            description: What has been stamped for the owner, and how it fares.
            properties:
              adopted:
                additionalProperties:
                  type: string
                description: Objects taken over from Cartographer and unchanged since, each with the digest of its rendering.
                type: object
              conditions:
                description: Whether a blueprint was found, then ResourcesSubmitted, ResourcesHealthy and Ready.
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
              deliveryRef:
                description: The delivery that was selected.
                properties:
                  apiVersion:
                    description: Not set.
                    type: string
                  kind:
                    description: The blueprint's kind.
                    type: string
                  name:
                    description: The blueprint's name.
                    type: string
                  namespace:
                    description: Not set.
                    type: string
                type: object
              observedGeneration:
                description: The generation of the owner that this status describes.
                format: int64
                type: integer
              orphans:
                description: Objects that are no longer stamped and could not be deleted yet.
                items:
                  properties:
                    message:
                      description: Why it could not be deleted.
                      type: string
                    runsOf:
                      description: If set, the object is a run, and all other runs of the step with this name go too.
                      type: string
                    stampedRef:
                      description: The object to delete.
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
                  required:
                  - stampedRef
                  type: object
                type: array
              resources:
                description: One entry for each step, in the blueprint's order.
                items:
                  properties:
                    additionalRefs:
                      description: The other objects that the template renders.
                      items:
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
                      type: array
                    conditions:
                      description: ResourceSubmitted, Healthy and Ready.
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
                    inputs:
                      description: The steps whose outputs this one receives.
                      items:
                        properties:
                          name:
                            description: The step that provides the input.
                            type: string
                        required:
                        - name
                        type: object
                      type: array
                    name:
                      description: The step's name.
                      type: string
                    outputs:
                      description: What this step passes on.
                      items:
                        properties:
                          digest:
                            description: The SHA-256 of the whole value as YAML.
                            type: string
                          lastTransitionTime:
                            description: When the digest last changed.
                            format: date-time
                            type: string
                          name:
                            description: url, revision, image or config.
                            type: string
                          preview:
                            description: The first 1024 bytes of the value as YAML. Hidden if it was read from a Secret.
                            type: string
                        required:
                        - digest
                        - lastTransitionTime
                        - name
                        - preview
                        type: object
                      type: array
                    stampedRef:
                      description: The first object that the template renders, which gives the outputs and the health. For runs, the current one.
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
                    templateRef:
                      description: The template that was chosen.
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
                        resourceVersion:
                          description: Not set.
                          type: string
                        uid:
                          description: Not set.
                          type: string
                      type: object
                      x-kubernetes-map-type: atomic
                  required:
                  - name
                  type: object
                type: array
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
