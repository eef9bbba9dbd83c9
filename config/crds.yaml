# Generated from charts/overprint by "make generate". Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: 0.1.0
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
        description: Stamps an object that provides configuration, and passes the
          configuration to later steps.
        properties:
          spec:
            description: The fields of every template that a blueprint's step can
              name.
            properties:
              additional_ytt_files:
                description: ConfigMaps whose keys are further ytt files, laid over
                  the template in this order.
                items:
                  description: A set of ConfigMaps. They go by the annotation carto.run/ytt-order,
                    then by name; their keys go by name.
                  properties:
                    namespace:
                      description: The namespace of the ConfigMaps. Whoever can write
                        ConfigMaps there can change what the template stamps.
                      minLength: 1
                      type: string
                    required:
                      description: If true, nothing is stamped until a ConfigMap matches.
                      type: boolean
                    selector:
                      description: The labels of the ConfigMaps. A selector with no
                        terms is refused.
                      properties:
                        match_labels:
                          description: 'A shorthand: "key" must exist, "key=value"
                            must be equal.'
                          items:
                            type: string
                          type: array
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
                                description: The values for In and NotIn. The other
                                  operators take none.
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
                          description: Labels that a ConfigMap must have, with these
                            values.
                          type: object
                      type: object
                  required:
                  - namespace
                  type: object
                type: array
              configPath:
                description: A JSONPath to the configuration in the stamped object.
                type: string
              healthRule:
                description: Decides whether the stamped object is healthy. Without
                  a rule, it is healthy once its outputs can be read.
                properties:
                  alwaysHealthy:
                    description: Set to {} to count the object as healthy once it
                      exists.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  multiMatch:
                    description: Health from several conditions and fields.
                    properties:
                      healthy:
                        description: The object is healthy if all of these terms hold
                          and none under unhealthy does.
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
                                  description: A JSONPath from the object's root,
                                    such as spec.source.git.url.
                                  minLength: 1
                                  type: string
                                messagePath:
                                  description: A JSONPath to text that explains the
                                    match, for the Healthy condition's message.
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
                                  description: The values for In and NotIn. The other
                                    operators take none.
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
                        description: The object is unhealthy if any of these terms
                          holds.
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
                                  description: A JSONPath from the object's root,
                                    such as spec.source.git.url.
                                  minLength: 1
                                  type: string
                                messagePath:
                                  description: A JSONPath to text that explains the
                                    match, for the Healthy condition's message.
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
                                  description: The values for In and NotIn. The other
                                    operators take none.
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
                    description: The type of the object's condition whose status is
                      its health.
                    type: string
                type: object
              lifecycle:
                default: mutable
                description: 'mutable: one object is kept up to date. immutable: each
                  change creates a new object, a run. tekton: as immutable, with health
                  read from the Succeeded condition.'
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
                      description: Its value, unless the blueprint or the owner gives
                        another.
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
                description: Replacements in kustomize's syntax (source or sourceValue,
                  and targets), run after all ytt layers. A sourceValue may hold $(path)$
                  tags. Paths may continue into strings that hold JSON, YAML or TOML.
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              retentionPolicy:
                description: 'How many finished runs are kept: 10 of each kind by
                  default. Not for the mutable lifecycle.'
                properties:
                  maxFailedRuns:
                    description: How many failed runs are kept.
                    format: int64
                    minimum: 1
                    type: integer
                  maxSuccessfulRuns:
                    description: How many successful runs are kept.
                    format: int64
                    minimum: 1
                    type: integer
                required:
                - maxFailedRuns
                - maxSuccessfulRuns
                type: object
              template:
                description: The object to stamp. A string in it may hold $(path)$
                  tags, which are read from the context.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              ytt:
                description: 'A ytt template as one string, or a list of ytt files:
                  the base first, then its overlays. An entry is a string, or {name,
                  content} so that other files can load it.'
                x-kubernetes-preserve-unknown-fields: true
            required:
            - configPath
            type: object
          status:
            default:
              observedGeneration: -1
            description: The layers that the template renders from, and whether they
              are usable.
            properties:
              conditions:
                description: Ready is False while a layer is broken or missing, and
                  nothing is stamped from the template.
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
                      description: The generation of the object that the condition
                        was worked out for.
                      format: int64
                      type: integer
                    reason:
                      description: Why, as one word for programs.
                      type: string
                    status:
                      description: Whether the condition holds.
                      enum:
                      - "True"
                      - "False"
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
                      description: 'How it is read: object, yaml, yaml-library, starlark,
                        text, text-library, data or replacements.'
                      type: string
                    name:
                      description: The layer's file name, by which others load it.
                      type: string
                    origin:
                      description: 'Where it is written: a field of the template,
                        or a ConfigMap.'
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: 0.1.0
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
                  description: 'One step: a template, and the outputs of earlier steps
                    that it receives.'
                  properties:
                    configs:
                      description: Configuration from earlier steps. The template
                        reads it under configs, or config if there is one.
                      items:
                        properties:
                          name:
                            description: The name under which the template reads the
                              input.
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
                      description: The deployment from an earlier step. The template
                        reads it under deployment.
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
                      description: Parameters for this step. They override those of
                        the blueprint.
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
                      description: Sources from earlier steps. The template reads
                        them under sources, or source if there is one.
                      items:
                        properties:
                          name:
                            description: The name under which the template reads the
                              input.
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
                          description: Alternatives, of which the owner must match
                            exactly one best.
                          items:
                            description: Set exactly one of name and passThrough.
                            properties:
                              name:
                                description: The template's name.
                                minLength: 1
                                type: string
                              passThrough:
                                description: The name of an input that becomes the
                                  step's output, with nothing stamped.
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
                                          description: The values for In and NotIn.
                                            The other operators take none.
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
                                          description: A JSONPath from the object's
                                            root, such as spec.source.git.url.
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
                                          description: The values for In and NotIn.
                                            The other operators take none.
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
                                    description: Labels that the owner must have,
                                      with these values.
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
                description: Labels that an owner must have, with these values. Of
                  the blueprints whose terms all hold, the one with the most terms
                  is used.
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
                      description: The values for In and NotIn. The other operators
                        take none.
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
                      description: The values for In and NotIn. The other operators
                        take none.
                      items:
                        type: string
                      type: array
                  required:
                  - key
                  - operator
                  type: object
                type: array
              serviceAccountRef:
                description: The service account that stamps for owners that name
                  none.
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
                      description: The generation of the object that the condition
                        was worked out for.
                      format: int64
                      type: integer
                    reason:
                      description: Why, as one word for programs.
                      type: string
                    status:
                      description: Whether the condition holds.
                      enum:
                      - "True"
                      - "False"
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: 0.1.0
  name: clusterdeploymenttemplates.carto.run
spec:
  group: carto.run
  names:
    kind: ClusterDeploymentTemplate
    listKind: ClusterDeploymentTemplateList
    plural: clusterdeploymenttemplates
    shortNames:
    - cdt
    singular: clusterdeploymenttemplate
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
        description: Stamps an object that deploys or checks a deployment, and passes
          the deployment on when it is done.
        properties:
          spec:
            description: The fields of every template that a blueprint's step can
              name.
            properties:
              additional_ytt_files:
                description: ConfigMaps whose keys are further ytt files, laid over
                  the template in this order.
                items:
                  description: A set of ConfigMaps. They go by the annotation carto.run/ytt-order,
                    then by name; their keys go by name.
                  properties:
                    namespace:
                      description: The namespace of the ConfigMaps. Whoever can write
                        ConfigMaps there can change what the template stamps.
                      minLength: 1
                      type: string
                    required:
                      description: If true, nothing is stamped until a ConfigMap matches.
                      type: boolean
                    selector:
                      description: The labels of the ConfigMaps. A selector with no
                        terms is refused.
                      properties:
                        match_labels:
                          description: 'A shorthand: "key" must exist, "key=value"
                            must be equal.'
                          items:
                            type: string
                          type: array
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
                                description: The values for In and NotIn. The other
                                  operators take none.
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
                          description: Labels that a ConfigMap must have, with these
                            values.
                          type: object
                      type: object
                  required:
                  - namespace
                  type: object
                type: array
              healthRule:
                description: Decides whether the stamped object is healthy. Without
                  a rule, it is healthy once its outputs can be read.
                properties:
                  alwaysHealthy:
                    description: Set to {} to count the object as healthy once it
                      exists.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  multiMatch:
                    description: Health from several conditions and fields.
                    properties:
                      healthy:
                        description: The object is healthy if all of these terms hold
                          and none under unhealthy does.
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
                                  description: A JSONPath from the object's root,
                                    such as spec.source.git.url.
                                  minLength: 1
                                  type: string
                                messagePath:
                                  description: A JSONPath to text that explains the
                                    match, for the Healthy condition's message.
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
                                  description: The values for In and NotIn. The other
                                    operators take none.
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
                        description: The object is unhealthy if any of these terms
                          holds.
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
                                  description: A JSONPath from the object's root,
                                    such as spec.source.git.url.
                                  minLength: 1
                                  type: string
                                messagePath:
                                  description: A JSONPath to text that explains the
                                    match, for the Healthy condition's message.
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
                                  description: The values for In and NotIn. The other
                                    operators take none.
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
                    description: The type of the object's condition whose status is
                      its health.
                    type: string
                type: object
              lifecycle:
                default: mutable
                description: 'mutable: one object is kept up to date. immutable: each
                  change creates a new object, a run. tekton: as immutable, with health
                  read from the Succeeded condition.'
                enum:
                - mutable
                - immutable
                - tekton
                type: string
              observedCompletion:
                description: Passes the deployment on when the object reports success.
                  Set this or observedMatches.
                properties:
                  failed:
                    description: The field and value that mean failure.
                    properties:
                      key:
                        description: A JSONPath into the stamped object.
                        type: string
                      value:
                        description: The value to look for there.
                        type: string
                    required:
                    - key
                    - value
                    type: object
                  succeeded:
                    description: The field and value that mean success.
                    properties:
                      key:
                        description: A JSONPath into the stamped object.
                        type: string
                      value:
                        description: The value to look for there.
                        type: string
                    required:
                    - key
                    - value
                    type: object
                required:
                - succeeded
                type: object
              observedMatches:
                description: Passes the deployment on when each pair of fields is
                  equal. Set this or observedCompletion.
                items:
                  description: Two fields of the stamped object that must be equal.
                  properties:
                    input:
                      description: A JSONPath to what was asked for.
                      type: string
                    output:
                      description: A JSONPath to what the object reports.
                      type: string
                  required:
                  - input
                  - output
                  type: object
                type: array
              params:
                description: Parameters, which the template reads under params.
                items:
                  properties:
                    default:
                      description: Its value, unless the blueprint or the owner gives
                        another.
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
                description: Replacements in kustomize's syntax (source or sourceValue,
                  and targets), run after all ytt layers. A sourceValue may hold $(path)$
                  tags. Paths may continue into strings that hold JSON, YAML or TOML.
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              retentionPolicy:
                description: 'How many finished runs are kept: 10 of each kind by
                  default. Not for the mutable lifecycle.'
                properties:
                  maxFailedRuns:
                    description: How many failed runs are kept.
                    format: int64
                    minimum: 1
                    type: integer
                  maxSuccessfulRuns:
                    description: How many successful runs are kept.
                    format: int64
                    minimum: 1
                    type: integer
                required:
                - maxFailedRuns
                - maxSuccessfulRuns
                type: object
              template:
                description: The object to stamp. A string in it may hold $(path)$
                  tags, which are read from the context.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              ytt:
                description: 'A ytt template as one string, or a list of ytt files:
                  the base first, then its overlays. An entry is a string, or {name,
                  content} so that other files can load it.'
                x-kubernetes-preserve-unknown-fields: true
            type: object
          status:
            default:
              observedGeneration: -1
            description: The layers that the template renders from, and whether they
              are usable.
            properties:
              conditions:
                description: Ready is False while a layer is broken or missing, and
                  nothing is stamped from the template.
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
                      description: The generation of the object that the condition
                        was worked out for.
                      format: int64
                      type: integer
                    reason:
                      description: Why, as one word for programs.
                      type: string
                    status:
                      description: Whether the condition holds.
                      enum:
                      - "True"
                      - "False"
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
                      description: 'How it is read: object, yaml, yaml-library, starlark,
                        text, text-library, data or replacements.'
                      type: string
                    name:
                      description: The layer's file name, by which others load it.
                      type: string
                    origin:
                      description: 'Where it is written: a field of the template,
                        or a ConfigMap.'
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: 0.1.0
  name: clusterimagetemplates.carto.run
spec:
  group: carto.run
  names:
    kind: ClusterImageTemplate
    listKind: ClusterImageTemplateList
    plural: clusterimagetemplates
    shortNames:
    - cit
    singular: clusterimagetemplate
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
        description: Stamps an object that provides an image, and passes the image
          to later steps.
        properties:
          spec:
            description: The fields of every template that a blueprint's step can
              name.
            properties:
              additional_ytt_files:
                description: ConfigMaps whose keys are further ytt files, laid over
                  the template in this order.
                items:
                  description: A set of ConfigMaps. They go by the annotation carto.run/ytt-order,
                    then by name; their keys go by name.
                  properties:
                    namespace:
                      description: The namespace of the ConfigMaps. Whoever can write
                        ConfigMaps there can change what the template stamps.
                      minLength: 1
                      type: string
                    required:
                      description: If true, nothing is stamped until a ConfigMap matches.
                      type: boolean
                    selector:
                      description: The labels of the ConfigMaps. A selector with no
                        terms is refused.
                      properties:
                        match_labels:
                          description: 'A shorthand: "key" must exist, "key=value"
                            must be equal.'
                          items:
                            type: string
                          type: array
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
                                description: The values for In and NotIn. The other
                                  operators take none.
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
                          description: Labels that a ConfigMap must have, with these
                            values.
                          type: object
                      type: object
                  required:
                  - namespace
                  type: object
                type: array
              healthRule:
                description: Decides whether the stamped object is healthy. Without
                  a rule, it is healthy once its outputs can be read.
                properties:
                  alwaysHealthy:
                    description: Set to {} to count the object as healthy once it
                      exists.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  multiMatch:
                    description: Health from several conditions and fields.
                    properties:
                      healthy:
                        description: The object is healthy if all of these terms hold
                          and none under unhealthy does.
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
                                  description: A JSONPath from the object's root,
                                    such as spec.source.git.url.
                                  minLength: 1
                                  type: string
                                messagePath:
                                  description: A JSONPath to text that explains the
                                    match, for the Healthy condition's message.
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
                                  description: The values for In and NotIn. The other
                                    operators take none.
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
                        description: The object is unhealthy if any of these terms
                          holds.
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
                                  description: A JSONPath from the object's root,
                                    such as spec.source.git.url.
                                  minLength: 1
                                  type: string
                                messagePath:
                                  description: A JSONPath to text that explains the
                                    match, for the Healthy condition's message.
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
                                  description: The values for In and NotIn. The other
                                    operators take none.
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
                    description: The type of the object's condition whose status is
                      its health.
                    type: string
                type: object
              imagePath:
                description: A JSONPath to the image in the stamped object.
                type: string
              lifecycle:
                default: mutable
                description: 'mutable: one object is kept up to date. immutable: each
                  change creates a new object, a run. tekton: as immutable, with health
                  read from the Succeeded condition.'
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
                      description: Its value, unless the blueprint or the owner gives
                        another.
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
                description: Replacements in kustomize's syntax (source or sourceValue,
                  and targets), run after all ytt layers. A sourceValue may hold $(path)$
                  tags. Paths may continue into strings that hold JSON, YAML or TOML.
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              retentionPolicy:
                description: 'How many finished runs are kept: 10 of each kind by
                  default. Not for the mutable lifecycle.'
                properties:
                  maxFailedRuns:
                    description: How many failed runs are kept.
                    format: int64
                    minimum: 1
                    type: integer
                  maxSuccessfulRuns:
                    description: How many successful runs are kept.
                    format: int64
                    minimum: 1
                    type: integer
                required:
                - maxFailedRuns
                - maxSuccessfulRuns
                type: object
              template:
                description: The object to stamp. A string in it may hold $(path)$
                  tags, which are read from the context.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              ytt:
                description: 'A ytt template as one string, or a list of ytt files:
                  the base first, then its overlays. An entry is a string, or {name,
                  content} so that other files can load it.'
                x-kubernetes-preserve-unknown-fields: true
            required:
            - imagePath
            type: object
          status:
            default:
              observedGeneration: -1
            description: The layers that the template renders from, and whether they
              are usable.
            properties:
              conditions:
                description: Ready is False while a layer is broken or missing, and
                  nothing is stamped from the template.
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
                      description: The generation of the object that the condition
                        was worked out for.
                      format: int64
                      type: integer
                    reason:
                      description: Why, as one word for programs.
                      type: string
                    status:
                      description: Whether the condition holds.
                      enum:
                      - "True"
                      - "False"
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
                      description: 'How it is read: object, yaml, yaml-library, starlark,
                        text, text-library, data or replacements.'
                      type: string
                    name:
                      description: The layer's file name, by which others load it.
                      type: string
                    origin:
                      description: 'Where it is written: a field of the template,
                        or a ConfigMap.'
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: 0.1.0
  name: clusterruntemplates.carto.run
spec:
  group: carto.run
  names:
    kind: ClusterRunTemplate
    listKind: ClusterRunTemplateList
    plural: clusterruntemplates
    shortNames:
    - crt
    singular: clusterruntemplate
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
        description: 'Stamps the runs of a Runnable: a new object each time that the
          rendering changes.'
        properties:
          spec:
            properties:
              additional_ytt_files:
                description: ConfigMaps whose keys are further ytt files, laid over
                  the template in this order.
                items:
                  description: A set of ConfigMaps. They go by the annotation carto.run/ytt-order,
                    then by name; their keys go by name.
                  properties:
                    namespace:
                      description: The namespace of the ConfigMaps. Whoever can write
                        ConfigMaps there can change what the template stamps.
                      minLength: 1
                      type: string
                    required:
                      description: If true, nothing is stamped until a ConfigMap matches.
                      type: boolean
                    selector:
                      description: The labels of the ConfigMaps. A selector with no
                        terms is refused.
                      properties:
                        match_labels:
                          description: 'A shorthand: "key" must exist, "key=value"
                            must be equal.'
                          items:
                            type: string
                          type: array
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
                                description: The values for In and NotIn. The other
                                  operators take none.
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
                          description: Labels that a ConfigMap must have, with these
                            values.
                          type: object
                      type: object
                  required:
                  - namespace
                  type: object
                type: array
              outputs:
                additionalProperties:
                  type: string
                description: 'The Runnable''s outputs: names, and JSONPaths into the
                  newest successful run.'
                type: object
              replacements:
                description: Replacements in kustomize's syntax (source or sourceValue,
                  and targets), run after all ytt layers. A sourceValue may hold $(path)$
                  tags. Paths may continue into strings that hold JSON, YAML or TOML.
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              template:
                description: The object to stamp. A string in it may hold $(path)$
                  tags, which are read from the context.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              ytt:
                description: 'A ytt template as one string, or a list of ytt files:
                  the base first, then its overlays. An entry is a string, or {name,
                  content} so that other files can load it.'
                x-kubernetes-preserve-unknown-fields: true
            type: object
          status:
            default:
              observedGeneration: -1
            description: The layers that the template renders from, and whether they
              are usable.
            properties:
              conditions:
                description: Ready is False while a layer is broken or missing, and
                  nothing is stamped from the template.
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
                      description: The generation of the object that the condition
                        was worked out for.
                      format: int64
                      type: integer
                    reason:
                      description: Why, as one word for programs.
                      type: string
                    status:
                      description: Whether the condition holds.
                      enum:
                      - "True"
                      - "False"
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
                      description: 'How it is read: object, yaml, yaml-library, starlark,
                        text, text-library, data or replacements.'
                      type: string
                    name:
                      description: The layer's file name, by which others load it.
                      type: string
                    origin:
                      description: 'Where it is written: a field of the template,
                        or a ConfigMap.'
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: 0.1.0
  name: clustersourcetemplates.carto.run
spec:
  group: carto.run
  names:
    kind: ClusterSourceTemplate
    listKind: ClusterSourceTemplateList
    plural: clustersourcetemplates
    shortNames:
    - cst
    singular: clustersourcetemplate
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
        description: Stamps an object that provides source code, and passes its URL
          and revision to later steps.
        properties:
          spec:
            description: The fields of every template that a blueprint's step can
              name.
            properties:
              additional_ytt_files:
                description: ConfigMaps whose keys are further ytt files, laid over
                  the template in this order.
                items:
                  description: A set of ConfigMaps. They go by the annotation carto.run/ytt-order,
                    then by name; their keys go by name.
                  properties:
                    namespace:
                      description: The namespace of the ConfigMaps. Whoever can write
                        ConfigMaps there can change what the template stamps.
                      minLength: 1
                      type: string
                    required:
                      description: If true, nothing is stamped until a ConfigMap matches.
                      type: boolean
                    selector:
                      description: The labels of the ConfigMaps. A selector with no
                        terms is refused.
                      properties:
                        match_labels:
                          description: 'A shorthand: "key" must exist, "key=value"
                            must be equal.'
                          items:
                            type: string
                          type: array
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
                                description: The values for In and NotIn. The other
                                  operators take none.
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
                          description: Labels that a ConfigMap must have, with these
                            values.
                          type: object
                      type: object
                  required:
                  - namespace
                  type: object
                type: array
              healthRule:
                description: Decides whether the stamped object is healthy. Without
                  a rule, it is healthy once its outputs can be read.
                properties:
                  alwaysHealthy:
                    description: Set to {} to count the object as healthy once it
                      exists.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  multiMatch:
                    description: Health from several conditions and fields.
                    properties:
                      healthy:
                        description: The object is healthy if all of these terms hold
                          and none under unhealthy does.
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
                                  description: A JSONPath from the object's root,
                                    such as spec.source.git.url.
                                  minLength: 1
                                  type: string
                                messagePath:
                                  description: A JSONPath to text that explains the
                                    match, for the Healthy condition's message.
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
                                  description: The values for In and NotIn. The other
                                    operators take none.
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
                        description: The object is unhealthy if any of these terms
                          holds.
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
                                  description: A JSONPath from the object's root,
                                    such as spec.source.git.url.
                                  minLength: 1
                                  type: string
                                messagePath:
                                  description: A JSONPath to text that explains the
                                    match, for the Healthy condition's message.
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
                                  description: The values for In and NotIn. The other
                                    operators take none.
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
                    description: The type of the object's condition whose status is
                      its health.
                    type: string
                type: object
              lifecycle:
                default: mutable
                description: 'mutable: one object is kept up to date. immutable: each
                  change creates a new object, a run. tekton: as immutable, with health
                  read from the Succeeded condition.'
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
                      description: Its value, unless the blueprint or the owner gives
                        another.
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
                description: Replacements in kustomize's syntax (source or sourceValue,
                  and targets), run after all ytt layers. A sourceValue may hold $(path)$
                  tags. Paths may continue into strings that hold JSON, YAML or TOML.
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              retentionPolicy:
                description: 'How many finished runs are kept: 10 of each kind by
                  default. Not for the mutable lifecycle.'
                properties:
                  maxFailedRuns:
                    description: How many failed runs are kept.
                    format: int64
                    minimum: 1
                    type: integer
                  maxSuccessfulRuns:
                    description: How many successful runs are kept.
                    format: int64
                    minimum: 1
                    type: integer
                required:
                - maxFailedRuns
                - maxSuccessfulRuns
                type: object
              revisionPath:
                description: A JSONPath to the source's revision in the stamped object.
                type: string
              template:
                description: The object to stamp. A string in it may hold $(path)$
                  tags, which are read from the context.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              urlPath:
                description: A JSONPath to the source's URL in the stamped object.
                type: string
              ytt:
                description: 'A ytt template as one string, or a list of ytt files:
                  the base first, then its overlays. An entry is a string, or {name,
                  content} so that other files can load it.'
                x-kubernetes-preserve-unknown-fields: true
            required:
            - revisionPath
            - urlPath
            type: object
          status:
            default:
              observedGeneration: -1
            description: The layers that the template renders from, and whether they
              are usable.
            properties:
              conditions:
                description: Ready is False while a layer is broken or missing, and
                  nothing is stamped from the template.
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
                      description: The generation of the object that the condition
                        was worked out for.
                      format: int64
                      type: integer
                    reason:
                      description: Why, as one word for programs.
                      type: string
                    status:
                      description: Whether the condition holds.
                      enum:
                      - "True"
                      - "False"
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
                      description: 'How it is read: object, yaml, yaml-library, starlark,
                        text, text-library, data or replacements.'
                      type: string
                    name:
                      description: The layer's file name, by which others load it.
                      type: string
                    origin:
                      description: 'Where it is written: a field of the template,
                        or a ConfigMap.'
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: 0.1.0
  name: clustersupplychains.carto.run
spec:
  group: carto.run
  names:
    kind: ClusterSupplyChain
    listKind: ClusterSupplyChainList
    plural: clustersupplychains
    shortNames:
    - csc
    singular: clustersupplychain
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
        description: The steps that take the Workloads it selects from source code
          to something deployable.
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
                  description: 'One step: a template, and the outputs of earlier steps
                    that it receives.'
                  properties:
                    configs:
                      description: Configuration from earlier steps. The template
                        reads it under configs, or config if there is one.
                      items:
                        properties:
                          name:
                            description: The name under which the template reads the
                              input.
                            type: string
                          resource:
                            description: The step that provides it.
                            type: string
                        required:
                        - name
                        - resource
                        type: object
                      type: array
                    images:
                      description: Images from earlier steps. The template reads them
                        under images, or image if there is one.
                      items:
                        properties:
                          name:
                            description: The name under which the template reads the
                              input.
                            type: string
                          resource:
                            description: The step that provides it.
                            type: string
                        required:
                        - name
                        - resource
                        type: object
                      type: array
                    name:
                      description: The step's name, unique in the blueprint.
                      type: string
                    params:
                      description: Parameters for this step. They override those of
                        the blueprint.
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
                      description: Sources from earlier steps. The template reads
                        them under sources, or source if there is one.
                      items:
                        properties:
                          name:
                            description: The name under which the template reads the
                              input.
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
                          - ClusterImageTemplate
                          - ClusterTemplate
                          - ClusterConfigTemplate
                          type: string
                        name:
                          description: The template's name.
                          minLength: 1
                          type: string
                        options:
                          description: Alternatives, of which the owner must match
                            exactly one best.
                          items:
                            description: Set exactly one of name and passThrough.
                            properties:
                              name:
                                description: The template's name.
                                minLength: 1
                                type: string
                              passThrough:
                                description: The name of an input that becomes the
                                  step's output, with nothing stamped.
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
                                          description: The values for In and NotIn.
                                            The other operators take none.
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
                                          description: A JSONPath from the object's
                                            root, such as spec.source.git.url.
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
                                          description: The values for In and NotIn.
                                            The other operators take none.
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
                                    description: Labels that the owner must have,
                                      with these values.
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
                description: Labels that an owner must have, with these values. Of
                  the blueprints whose terms all hold, the one with the most terms
                  is used.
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
                      description: The values for In and NotIn. The other operators
                        take none.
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
                      description: The values for In and NotIn. The other operators
                        take none.
                      items:
                        type: string
                      type: array
                  required:
                  - key
                  - operator
                  type: object
                type: array
              serviceAccountRef:
                description: The service account that stamps for owners that name
                  none.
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
                      description: The generation of the object that the condition
                        was worked out for.
                      format: int64
                      type: integer
                    reason:
                      description: Why, as one word for programs.
                      type: string
                    status:
                      description: Whether the condition holds.
                      enum:
                      - "True"
                      - "False"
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: 0.1.0
  name: clustertemplates.carto.run
spec:
  group: carto.run
  names:
    kind: ClusterTemplate
    listKind: ClusterTemplateList
    plural: clustertemplates
    shortNames:
    - ct
    singular: clustertemplate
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
        description: Stamps an object that passes nothing to later steps.
        properties:
          spec:
            description: The fields of every template that a blueprint's step can
              name.
            properties:
              additional_ytt_files:
                description: ConfigMaps whose keys are further ytt files, laid over
                  the template in this order.
                items:
                  description: A set of ConfigMaps. They go by the annotation carto.run/ytt-order,
                    then by name; their keys go by name.
                  properties:
                    namespace:
                      description: The namespace of the ConfigMaps. Whoever can write
                        ConfigMaps there can change what the template stamps.
                      minLength: 1
                      type: string
                    required:
                      description: If true, nothing is stamped until a ConfigMap matches.
                      type: boolean
                    selector:
                      description: The labels of the ConfigMaps. A selector with no
                        terms is refused.
                      properties:
                        match_labels:
                          description: 'A shorthand: "key" must exist, "key=value"
                            must be equal.'
                          items:
                            type: string
                          type: array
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
                                description: The values for In and NotIn. The other
                                  operators take none.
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
                          description: Labels that a ConfigMap must have, with these
                            values.
                          type: object
                      type: object
                  required:
                  - namespace
                  type: object
                type: array
              healthRule:
                description: Decides whether the stamped object is healthy. Without
                  a rule, it is healthy once its outputs can be read.
                properties:
                  alwaysHealthy:
                    description: Set to {} to count the object as healthy once it
                      exists.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  multiMatch:
                    description: Health from several conditions and fields.
                    properties:
                      healthy:
                        description: The object is healthy if all of these terms hold
                          and none under unhealthy does.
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
                                  description: A JSONPath from the object's root,
                                    such as spec.source.git.url.
                                  minLength: 1
                                  type: string
                                messagePath:
                                  description: A JSONPath to text that explains the
                                    match, for the Healthy condition's message.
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
                                  description: The values for In and NotIn. The other
                                    operators take none.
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
                        description: The object is unhealthy if any of these terms
                          holds.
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
                                  description: A JSONPath from the object's root,
                                    such as spec.source.git.url.
                                  minLength: 1
                                  type: string
                                messagePath:
                                  description: A JSONPath to text that explains the
                                    match, for the Healthy condition's message.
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
                                  description: The values for In and NotIn. The other
                                    operators take none.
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
                    description: The type of the object's condition whose status is
                      its health.
                    type: string
                type: object
              lifecycle:
                default: mutable
                description: 'mutable: one object is kept up to date. immutable: each
                  change creates a new object, a run. tekton: as immutable, with health
                  read from the Succeeded condition.'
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
                      description: Its value, unless the blueprint or the owner gives
                        another.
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
                description: Replacements in kustomize's syntax (source or sourceValue,
                  and targets), run after all ytt layers. A sourceValue may hold $(path)$
                  tags. Paths may continue into strings that hold JSON, YAML or TOML.
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              retentionPolicy:
                description: 'How many finished runs are kept: 10 of each kind by
                  default. Not for the mutable lifecycle.'
                properties:
                  maxFailedRuns:
                    description: How many failed runs are kept.
                    format: int64
                    minimum: 1
                    type: integer
                  maxSuccessfulRuns:
                    description: How many successful runs are kept.
                    format: int64
                    minimum: 1
                    type: integer
                required:
                - maxFailedRuns
                - maxSuccessfulRuns
                type: object
              template:
                description: The object to stamp. A string in it may hold $(path)$
                  tags, which are read from the context.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              ytt:
                description: 'A ytt template as one string, or a list of ytt files:
                  the base first, then its overlays. An entry is a string, or {name,
                  content} so that other files can load it.'
                x-kubernetes-preserve-unknown-fields: true
            type: object
          status:
            default:
              observedGeneration: -1
            description: The layers that the template renders from, and whether they
              are usable.
            properties:
              conditions:
                description: Ready is False while a layer is broken or missing, and
                  nothing is stamped from the template.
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
                      description: The generation of the object that the condition
                        was worked out for.
                      format: int64
                      type: integer
                    reason:
                      description: Why, as one word for programs.
                      type: string
                    status:
                      description: Whether the condition holds.
                      enum:
                      - "True"
                      - "False"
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
                      description: 'How it is read: object, yaml, yaml-library, starlark,
                        text, text-library, data or replacements.'
                      type: string
                    name:
                      description: The layer's file name, by which others load it.
                      type: string
                    origin:
                      description: 'Where it is written: a field of the template,
                        or a ConfigMap.'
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: 0.1.0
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
        description: Configuration, for a ClusterDelivery to deploy. Its labels and
          fields select the delivery.
        properties:
          spec:
            properties:
              params:
                description: Parameters for the templates. One that the delivery sets
                  with value cannot be overridden.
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
                description: The service account, in this namespace, that objects
                  are stamped as. By default the delivery's, else default.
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
                description: Objects taken over from Cartographer and unchanged since,
                  each with the digest of its rendering.
                type: object
              conditions:
                description: Whether a blueprint was found, then ResourcesSubmitted,
                  ResourcesHealthy and Ready.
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
                      description: The generation of the object that the condition
                        was worked out for.
                      format: int64
                      type: integer
                    reason:
                      description: Why, as one word for programs.
                      type: string
                    status:
                      description: Whether the condition holds.
                      enum:
                      - "True"
                      - "False"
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
                description: Objects that are no longer stamped and could not be deleted
                  yet.
                items:
                  properties:
                    message:
                      description: Why it could not be deleted.
                      type: string
                    runsOf:
                      description: If set, the object is a run, and all other runs
                        of the step with this name go too.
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
                          description: The kind's plural and group, as kubectl get
                            takes them.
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
                            description: The kind's plural and group, as kubectl get
                              takes them.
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
                            description: Why, as a sentence for people. It may be
                              empty.
                            type: string
                          observedGeneration:
                            description: The generation of the object that the condition
                              was worked out for.
                            format: int64
                            type: integer
                          reason:
                            description: Why, as one word for programs.
                            type: string
                          status:
                            description: Whether the condition holds.
                            enum:
                            - "True"
                            - "False"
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
                      description: What the run in stampedRef was made from, so that
                        it is not made twice.
                      properties:
                        digest:
                          description: The SHA-256 of the rendering that the run stands
                            for.
                          type: string
                        number:
                          description: The run's place among the runs of its step,
                            from 1. It is 0 for a run that Cartographer made.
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
                            description: The first 1024 bytes of the value as YAML.
                              Hidden if it was read from a Secret.
                            type: string
                        required:
                        - digest
                        - lastTransitionTime
                        - name
                        - preview
                        type: object
                      type: array
                    stampedRef:
                      description: The first object that the template renders, which
                        gives the outputs and the health. For runs, the current one.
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
                          description: The kind's plural and group, as kubectl get
                            takes them.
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: 0.1.0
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
        description: Creates a new run from a ClusterRunTemplate whenever its inputs
          change, and reports the outputs.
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
                    minimum: 1
                    type: integer
                  maxSuccessfulRuns:
                    description: How many successful runs are kept.
                    format: int64
                    minimum: 1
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
                    description: Labels that exactly one object of that kind has,
                      in this namespace or, if the kind has none, in the cluster.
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
                description: The service account, in this namespace, that runs are
                  created as. It is default if not set.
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
                      description: The generation of the object that the condition
                        was worked out for.
                      format: int64
                      type: integer
                    reason:
                      description: Why, as one word for programs.
                      type: string
                    status:
                      description: Whether the condition holds.
                      enum:
                      - "True"
                      - "False"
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
                description: What the run in stampedRef was made from, so that it
                  is not made twice.
                properties:
                  digest:
                    description: The SHA-256 of the rendering that the run stands
                      for.
                    type: string
                  number:
                    description: The run's place among the runs of its step, from
                      1. It is 0 for a run that Cartographer made.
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
                    description: The kind's plural and group, as kubectl get takes
                      them.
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: 0.1.0
  name: workloads.carto.run
spec:
  group: carto.run
  names:
    categories:
    - all
    kind: Workload
    listKind: WorkloadList
    plural: workloads
    shortNames:
    - wld
    singular: workload
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.source['git.url','image']
      name: Source
      type: string
    - jsonPath: .status.supplyChainRef.name
      name: SupplyChain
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
        description: An application, for a ClusterSupplyChain to build. Its labels
          and fields select the supply chain.
        properties:
          spec:
            properties:
              build:
                description: Settings for the build.
                properties:
                  env:
                    description: Environment variables for the build.
                    items:
                      description: An environment variable, as a container has them.
                      properties:
                        name:
                          description: The variable's name.
                          type: string
                        value:
                          description: Its value.
                          type: string
                        valueFrom:
                          description: Where to read its value instead.
                          properties:
                            configMapKeyRef:
                              description: A key of a ConfigMap.
                              properties:
                                key:
                                  description: The key to read.
                                  type: string
                                name:
                                  description: The object's name.
                                  type: string
                                optional:
                                  description: Whether the object or the key may be
                                    missing.
                                  type: boolean
                              required:
                              - key
                              type: object
                              x-kubernetes-map-type: atomic
                            fieldRef:
                              description: A field of the pod.
                              properties:
                                apiVersion:
                                  description: The version of the pod's schema.
                                  type: string
                                fieldPath:
                                  description: The field, such as metadata.name.
                                  type: string
                              required:
                              - fieldPath
                              type: object
                              x-kubernetes-map-type: atomic
                            resourceFieldRef:
                              description: A limit or request of a container.
                              properties:
                                containerName:
                                  description: The container's name.
                                  type: string
                                divisor:
                                  description: The unit to express it in.
                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                  x-kubernetes-int-or-string: true
                                resource:
                                  description: The resource, such as limits.cpu.
                                  type: string
                              required:
                              - resource
                              type: object
                              x-kubernetes-map-type: atomic
                            secretKeyRef:
                              description: A key of a Secret.
                              properties:
                                key:
                                  description: The key to read.
                                  type: string
                                name:
                                  description: The object's name.
                                  type: string
                                optional:
                                  description: Whether the object or the key may be
                                    missing.
                                  type: boolean
                              required:
                              - key
                              type: object
                              x-kubernetes-map-type: atomic
                          type: object
                      required:
                      - name
                      type: object
                    type: array
                type: object
              env:
                description: Environment variables for the running application.
                items:
                  description: An environment variable, as a container has them.
                  properties:
                    name:
                      description: The variable's name.
                      type: string
                    value:
                      description: Its value.
                      type: string
                    valueFrom:
                      description: Where to read its value instead.
                      properties:
                        configMapKeyRef:
                          description: A key of a ConfigMap.
                          properties:
                            key:
                              description: The key to read.
                              type: string
                            name:
                              description: The object's name.
                              type: string
                            optional:
                              description: Whether the object or the key may be missing.
                              type: boolean
                          required:
                          - key
                          type: object
                          x-kubernetes-map-type: atomic
                        fieldRef:
                          description: A field of the pod.
                          properties:
                            apiVersion:
                              description: The version of the pod's schema.
                              type: string
                            fieldPath:
                              description: The field, such as metadata.name.
                              type: string
                          required:
                          - fieldPath
                          type: object
                          x-kubernetes-map-type: atomic
                        resourceFieldRef:
                          description: A limit or request of a container.
                          properties:
                            containerName:
                              description: The container's name.
                              type: string
                            divisor:
                              description: The unit to express it in.
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            resource:
                              description: The resource, such as limits.cpu.
                              type: string
                          required:
                          - resource
                          type: object
                          x-kubernetes-map-type: atomic
                        secretKeyRef:
                          description: A key of a Secret.
                          properties:
                            key:
                              description: The key to read.
                              type: string
                            name:
                              description: The object's name.
                              type: string
                            optional:
                              description: Whether the object or the key may be missing.
                              type: boolean
                          required:
                          - key
                          type: object
                          x-kubernetes-map-type: atomic
                      type: object
                  required:
                  - name
                  type: object
                type: array
              image:
                description: An image that is already built, in place of source code.
                type: string
              params:
                description: Parameters for the templates. One that the supply chain
                  sets with value cannot be overridden.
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
              resources:
                description: The compute resources of the running application.
                properties:
                  claims:
                    description: The pod's resource claims that the application uses.
                    items:
                      properties:
                        name:
                          description: The claim's name in the pod.
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  limits:
                    additionalProperties:
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: The most that the application may use.
                    type: object
                  requests:
                    additionalProperties:
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: What the application needs.
                    type: object
                type: object
              serviceAccountName:
                description: The service account, in this namespace, that objects
                  are stamped as. By default the supply chain's, else default.
                type: string
              serviceClaims:
                description: Services to bind the application to.
                items:
                  properties:
                    name:
                      description: The binding's name.
                      type: string
                    ref:
                      description: The object that provides the service.
                      properties:
                        apiVersion:
                          description: The object's group and version.
                          type: string
                        kind:
                          description: The object's kind.
                          type: string
                        name:
                          description: The object's name.
                          type: string
                      required:
                      - apiVersion
                      - kind
                      - name
                      type: object
                  required:
                  - name
                  type: object
                type: array
              source:
                description: Where the source code is.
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
                description: Objects taken over from Cartographer and unchanged since,
                  each with the digest of its rendering.
                type: object
              conditions:
                description: Whether a blueprint was found, then ResourcesSubmitted,
                  ResourcesHealthy and Ready.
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
                      description: The generation of the object that the condition
                        was worked out for.
                      format: int64
                      type: integer
                    reason:
                      description: Why, as one word for programs.
                      type: string
                    status:
                      description: Whether the condition holds.
                      enum:
                      - "True"
                      - "False"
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
                description: The generation of the owner that this status describes.
                format: int64
                type: integer
              orphans:
                description: Objects that are no longer stamped and could not be deleted
                  yet.
                items:
                  properties:
                    message:
                      description: Why it could not be deleted.
                      type: string
                    runsOf:
                      description: If set, the object is a run, and all other runs
                        of the step with this name go too.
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
                          description: The kind's plural and group, as kubectl get
                            takes them.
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
                            description: The kind's plural and group, as kubectl get
                              takes them.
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
                            description: Why, as a sentence for people. It may be
                              empty.
                            type: string
                          observedGeneration:
                            description: The generation of the object that the condition
                              was worked out for.
                            format: int64
                            type: integer
                          reason:
                            description: Why, as one word for programs.
                            type: string
                          status:
                            description: Whether the condition holds.
                            enum:
                            - "True"
                            - "False"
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
                      description: What the run in stampedRef was made from, so that
                        it is not made twice.
                      properties:
                        digest:
                          description: The SHA-256 of the rendering that the run stands
                            for.
                          type: string
                        number:
                          description: The run's place among the runs of its step,
                            from 1. It is 0 for a run that Cartographer made.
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
                            description: The first 1024 bytes of the value as YAML.
                              Hidden if it was read from a Secret.
                            type: string
                        required:
                        - digest
                        - lastTransitionTime
                        - name
                        - preview
                        type: object
                      type: array
                    stampedRef:
                      description: The first object that the template renders, which
                        gives the outputs and the health. For runs, the current one.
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
                          description: The kind's plural and group, as kubectl get
                            takes them.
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
              supplyChainRef:
                description: The supply chain that was selected.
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
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
