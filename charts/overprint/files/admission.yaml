# The admission rules. templates/admission.yaml turns each policy here into a ValidatingAdmissionPolicy, and
# `overprint lint` evaluates those same policies, from config/, with no cluster.
#
#   for:     nested loops, each `name in <CEL list>`. A field that is absent counts as empty.
#   refuse:  CEL that is true when the object is wrong. `spec` is the object's spec.
#   say:     what to change, with {CEL strings} filled in.
#
# Write `has(a.b)`, not `a.?b`: the CEL library that runs offline has no optional fields.

- name: blueprints
  resources: [clustersupplychains, clusterdeliveries]
  variables:
  - name: steps
    expression: variables.spec.resources.map(step, step.name)
  - name: inputFields
    expression: "{'ClusterSourceTemplate': 'sources', 'ClusterImageTemplate': 'images', 'ClusterConfigTemplate': 'configs'}"
  - name: providerKinds
    expression: >-
      {
        'sources': object.kind == 'ClusterDelivery'
          ? ['ClusterSourceTemplate', 'ClusterDeploymentTemplate'] : ['ClusterSourceTemplate'],
        'images': ['ClusterImageTemplate'],
        'configs': ['ClusterConfigTemplate'],
        'deployment': ['ClusterSourceTemplate', 'ClusterDeploymentTemplate']
      }
  rules:
  - for: [param in spec.params]
    refuse: has(param.value) == has(param.default)
    say: "param [{param.name}]: set exactly one of value and default"

  - for: [step in spec.resources, param in step.params]
    refuse: has(param.value) == has(param.default)
    say: "resource [{step.name}], param [{param.name}]: set exactly one of value and default"

  - for: [name in variables.steps]
    refuse: size(variables.steps.filter(other, other == name)) > 1
    say: "two resources are named [{name}]: rename one"

  - for: [step in spec.resources]
    refuse: >-
      (has(step.templateRef.name) && step.templateRef.name != '') ==
      (has(step.templateRef.options) && size(step.templateRef.options) > 0)
    say: "resource [{step.name}]: set exactly one of templateRef.name and templateRef.options"

  - for: [step in spec.resources]
    refuse: has(step.templateRef.options) && size(step.templateRef.options) == 1
    say: "resource [{step.name}]: give at least two options, or use templateRef.name"

  - for: &options [step in spec.resources, option in step.templateRef.options]
    refuse: (has(option.name) && option.name != '') == (has(option.passThrough) && option.passThrough != '')
    say: "resource [{step.name}]: set exactly one of name and passThrough in each option"

  - for: *options
    refuse: >-
      has(option.name) && option.name != '' &&
      size(step.templateRef.options.filter(other, has(other.name) && other.name == option.name)) > 1
    say: "resource [{step.name}]: two options name the template [{option.name}]: keep one"

  - for: [step in spec.resources]
    refuse: >-
      has(step.templateRef.options) &&
      size(step.templateRef.options.filter(option, has(option.passThrough) && option.passThrough != '')) > 1
    say: "resource [{step.name}]: two options pass through: keep one"

  - for: *options
    refuse: size(step.templateRef.options.filter(other, other.selector == option.selector)) > 1
    say: "resource [{step.name}]: two options have the same selector: make them differ"

  - for: *options
    refuse: has(option.passThrough) && option.passThrough != '' && !(step.templateRef.kind in variables.inputFields)
    say: >-
      resource [{step.name}]: a {step.templateRef.kind} cannot pass through: remove that option, or make
      templateRef.kind a source, image or config template

  - for:
    - step in spec.resources
    - option in step.templateRef.options
    - kind in variables.inputFields
    - field in [variables.inputFields[kind]]
    refuse: >-
      has(option.passThrough) && option.passThrough != '' && step.templateRef.kind == kind &&
      !(field in step && step[field].exists(input, input.name == option.passThrough))
    say: "resource [{step.name}]: passThrough [{option.passThrough}] must be the name of one of its {field}"

  - for: &inputs
    - step in spec.resources
    - field in variables.providerKinds
    - "input in !(field in step) ? [] : field == 'deployment' ? [step[field]] : step[field]"
    refuse: "!(input.resource in variables.steps)"
    say: "resource [{step.name}], {field}: there is no resource [{input.resource}]: name one of spec.resources"

  - for: *inputs
    refuse: variables.steps.indexOf(input.resource) >= variables.steps.indexOf(step.name)
    say: "resource [{step.name}], {field}: [{input.resource}] must come earlier in spec.resources"

  - for: *inputs
    refuse: >-
      spec.resources.exists(provider,
        provider.name == input.resource && !(provider.templateRef.kind in variables.providerKinds[field]))
    say: "resource [{step.name}], {field}: [{input.resource}] must use a {variables.providerKinds[field].join(' or ')}"

  - for: [step in spec.resources]
    refuse: step.templateRef.kind == 'ClusterDeploymentTemplate' && !has(step.deployment)
    say: "resource [{step.name}]: a ClusterDeploymentTemplate needs a deployment: set deployment.resource"

  - for: [step in spec.resources]
    refuse: step.templateRef.kind != 'ClusterDeploymentTemplate' && has(step.deployment)
    say: "resource [{step.name}]: only a ClusterDeploymentTemplate takes a deployment: use sources instead"

  - for: [step in spec.resources]
    refuse: step.templateRef.kind == 'ClusterDeploymentTemplate' && has(step.configs) && size(step.configs) > 0
    say: "resource [{step.name}]: a ClusterDeploymentTemplate takes no configs: remove them"

- name: templates
  resources:
  - clustertemplates
  - clustersourcetemplates
  - clusterimagetemplates
  - clusterconfigtemplates
  - clusterdeploymenttemplates
  - clusterruntemplates
  variables:
  - name: yttEntries
    expression: "has(variables.spec.ytt) && type(variables.spec.ytt) == list ? variables.spec.ytt : []"
  - name: multiMatch
    expression: >-
      has(variables.spec.healthRule) && has(variables.spec.healthRule.multiMatch)
        ? variables.spec.healthRule.multiMatch : {}
  # What is sure to fail: nothing, leading white space, or a bracket left open. `overprint lint` parses paths in full.
  - &brokenPath
    name: brokenPath
    expression: r'^$|^\s|(^|[^\\])\[[^\]]*$'
  rules:
  - refuse: has(spec.ytt) && type(spec.ytt) != string && type(spec.ytt) != list
    say: "spec.ytt must be a string, or a list of layers"

  - for: [entry in variables.yttEntries]
    refuse: >-
      type(entry) != string && !(type(entry) == map && has(entry.content) &&
        entry.all(key, key in ['name', 'content'] && type(entry[key]) == string))
    say: >-
      each entry of spec.ytt must be a string, or a map of the strings name and content: to write a layer as
      YAML, begin it with `- |`

  - for: [entry in variables.yttEntries]
    refuse: >-
      type(entry) == map && has(entry.name) && type(entry.name) == string &&
      size(variables.yttEntries.filter(other, type(other) == map && has(other.name) && other.name == entry.name)) > 1
    say: "two entries of spec.ytt are named [{entry.name}]: rename one"

  - refuse: >-
      !has(spec.template) && (!has(spec.ytt) || spec.ytt == '' || spec.ytt == []) &&
      !(has(spec.additional_ytt_files) && size(spec.additional_ytt_files) > 0)
    say: "there is nothing to stamp: set spec.template or spec.ytt"

  - refuse: has(spec.template) && has(spec.ytt) && type(spec.ytt) == string && spec.ytt != ''
    say: "set only one of spec.template and spec.ytt, or make spec.ytt a list to lay it over the template"

  - refuse: has(spec.template) && !(has(spec.template.kind) && type(spec.template.kind) == string && spec.template.kind != '')
    say: "spec.template must be a Kubernetes object: set its kind"

  - refuse: >-
      has(spec.template) && has(spec.template.metadata) && type(spec.template.metadata) == map &&
      has(spec.template.metadata.namespace) && type(spec.template.metadata.namespace) == string &&
      spec.template.metadata.namespace != ''
    say: "remove spec.template.metadata.namespace: objects are stamped in their owner's namespace"

  - refuse: object.kind == 'ClusterRunTemplate' && has(spec.template) && !has(spec.template.spec)
    say: "spec.template of a ClusterRunTemplate must have a spec: add one"

  - refuse: has(spec.retentionPolicy) && (!has(spec.lifecycle) || spec.lifecycle == 'mutable')
    say: "a mutable template has no runs to retain: remove spec.retentionPolicy, or set spec.lifecycle to immutable or tekton"

  - refuse: >-
      has(spec.healthRule) && ![
        has(spec.healthRule.alwaysHealthy),
        has(spec.healthRule.singleConditionType) && spec.healthRule.singleConditionType != '',
        has(spec.healthRule.multiMatch)
      ].exists_one(present, present)
    say: "spec.healthRule: set exactly one of alwaysHealthy, singleConditionType and multiMatch"

  - for: [side in variables.multiMatch]
    refuse: variables.multiMatch[side].all(terms, size(variables.multiMatch[side][terms]) == 0)
    say: "spec.healthRule.multiMatch.{side} has no terms: add matchConditions or matchFields"

  - for: [side in variables.multiMatch, "terms in [variables.multiMatch[side]]", term in terms.matchFields]
    refuse: term.key.matches(variables.brokenPath)
    say: "spec.healthRule.multiMatch.{side}: key [{term.key}] must be a JSONPath, such as status.phase"

  - for: ["field in ['urlPath', 'revisionPath', 'imagePath', 'configPath']"]
    refuse: field in spec && spec[field].matches(variables.brokenPath)
    say: "spec.{field} must be a JSONPath, such as .status.url"

  - refuse: object.kind == 'ClusterDeploymentTemplate' && has(spec.observedMatches) == has(spec.observedCompletion)
    say: "set exactly one of spec.observedMatches and spec.observedCompletion"

  - for: [files in spec.additional_ytt_files]
    refuse: format.dns1123Label().validate(files.namespace).hasValue()
    say: "spec.additional_ytt_files: [{files.namespace}] must be the name of one namespace; there is no wildcard"

- name: selectors
  resources:
  - clustersupplychains
  - clusterdeliveries
  - clustertemplates
  - clustersourcetemplates
  - clusterimagetemplates
  - clusterconfigtemplates
  - clusterdeploymenttemplates
  - clusterruntemplates
  variables:
  # Every selector in the object, as lists of {place, hint, terms}.
  - name: selectors
    expression: >-
      has(variables.spec.resources)
      ? [[{
          'place': dyn('spec'),
          'hint': dyn('selector, selectorMatchExpressions or selectorMatchFields'),
          'terms': dyn({
            'matchLabels': dyn(has(variables.spec.selector) ? variables.spec.selector : {}),
            'matchExpressions': dyn(has(variables.spec.selectorMatchExpressions) ? variables.spec.selectorMatchExpressions : []),
            'matchFields': dyn(has(variables.spec.selectorMatchFields) ? variables.spec.selectorMatchFields : [])
          })
        }]] + variables.spec.resources.map(step, has(step.templateRef.options), step.templateRef.options.map(option, {
          'place': dyn('resource [' + step.name + '], option [' + (has(option.name) ? option.name : 'passThrough') + ']'),
          'hint': dyn('matchLabels, matchExpressions or matchFields'),
          'terms': dyn(option.selector)
        }))
      : [(has(variables.spec.additional_ytt_files) ? variables.spec.additional_ytt_files : []).map(files, {
          'place': dyn('spec.additional_ytt_files for namespace [' + files.namespace + ']'),
          'hint': dyn('matchLabels, matchExpressions or match_labels'),
          'terms': dyn(has(files.selector) ? files.selector : {})
        })]
  - name: fields
    expression: >-
      ['spec.serviceAccountName', 'spec.source', 'spec.source.git', 'spec.source.git.url', 'spec.source.git.ref',
       'spec.source.git.ref.branch', 'spec.source.git.ref.tag', 'spec.source.git.ref.commit', 'spec.source.image',
       'spec.source.subPath'] + (object.kind == 'ClusterSupplyChain' ? ['spec.build', 'spec.image'] : [])
  - name: fieldPrefixes
    expression: >-
      ['metadata', 'spec.params'] +
      (object.kind == 'ClusterSupplyChain' ? ['spec.build.env', 'spec.env', 'spec.resources', 'spec.serviceClaims'] : [])
  - *brokenPath
  rules:
  - for: [group in variables.selectors, it in group]
    refuse: it.terms.all(form, size(it.terms[form]) == 0)
    say: "{it.place}: a selector needs at least one term: set {it.hint}"

  - for: [group in variables.selectors, it in group, key in it.terms.matchLabels]
    refuse: >-
      format.qualifiedName().validate(key).hasValue() ||
      format.labelValue().validate(it.terms.matchLabels[key]).hasValue()
    say: >-
      {it.place}: [{key}: {it.terms.matchLabels[key]}] is not a valid label: use up to 63 letters, digits, '-', '_'
      and '.', and begin and end with a letter or digit

  - for: [group in variables.selectors, it in group, term in it.terms.match_labels, "parts in [term.split('=')]"]
    refuse: >-
      size(parts) > 2 || format.qualifiedName().validate(parts[0]).hasValue() ||
      size(parts) == 2 && format.labelValue().validate(parts[1]).hasValue()
    say: "{it.place}: write [{term}] in match_labels as a label's key, or as key=value"

  - for: [group in variables.selectors, it in group, term in it.terms.matchExpressions]
    refuse: >-
      format.qualifiedName().validate(term.key).hasValue() ||
      has(term.values) && term.values.exists(value, format.labelValue().validate(value).hasValue())
    say: >-
      {it.place}: the term for [{term.key}] holds an invalid label key or value: use up to 63 letters, digits, '-',
      '_' and '.', and begin and end with a letter or digit

  - for: &terms
    - group in variables.selectors
    - it in group
    - form in ['matchExpressions', 'matchFields']
    - "term in form in it.terms ? it.terms[form] : []"
    refuse: "!(term.operator in ['In', 'NotIn', 'Exists', 'DoesNotExist'])"
    say: "{it.place}: change the operator [{term.operator}] to In, NotIn, Exists or DoesNotExist"

  - for: *terms
    refuse: term.operator in ['In', 'NotIn'] && !(has(term.values) && size(term.values) > 0)
    say: "{it.place}: {term.operator} needs values: give some for [{term.key}]"

  - for: *terms
    refuse: term.operator in ['Exists', 'DoesNotExist'] && has(term.values) && size(term.values) > 0
    say: "{it.place}: {term.operator} takes no values: remove those of [{term.key}]"

  - for: [group in variables.selectors, it in group, term in it.terms.matchFields]
    refuse: >-
      term.key.matches(variables.brokenPath) ||
      !(term.key in variables.fields || variables.fieldPrefixes.exists(prefix, term.key.startsWith(prefix)))
    say: >-
      {it.place}: cannot select by the field [{term.key}]: use one of {variables.fields.join(', ')}, or a JSONPath
      that begins with one of {variables.fieldPrefixes.join(', ')}
