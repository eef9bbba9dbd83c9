# Generated from charts/overprint by "make generate". Do not edit.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: overprint-blueprints
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: "0.1.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups: [carto.run]
      apiVersions: [v1alpha1]
      operations: [CREATE, UPDATE]
      resources: ["clustersupplychains","clusterdeliveries"]
  matchConditions:
  # A stored object that breaks a rule can still be labelled, applied again, and rid of its finalizers.
  - name: spec-changed
    expression: oldObject == null || object.?spec != oldObject.?spec
  variables:
  - name: spec
    expression: dyn(object.spec)
  - name: steps
    expression: "variables.spec.resources.map(step, step.name)"
  - name: inputFields
    expression: "{'ClusterSourceTemplate': 'sources', 'ClusterImageTemplate': 'images', 'ClusterConfigTemplate': 'configs'}"
  - name: providerKinds
    expression: "{ 'sources': object.kind == 'ClusterDelivery' ? ['ClusterSourceTemplate', 'ClusterDeploymentTemplate'] : ['ClusterSourceTemplate'], 'images': ['ClusterImageTemplate'], 'configs': ['ClusterConfigTemplate'], 'deployment': ['ClusterSourceTemplate', 'ClusterDeploymentTemplate'] }"
  validations:
  - expression: "!([variables.spec]).exists(spec, (has(spec.params) ? spec.params : []).exists(param, has(param.value) == has(param.default)))"
    messageExpression: "([variables.spec]).map(spec, (has(spec.params) ? spec.params : []).exists(param, has(param.value) == has(param.default)), (has(spec.params) ? spec.params : []).map(param, has(param.value) == has(param.default), \"param [\" + string(param.name) + \"]: set exactly one of value and default\")[0])[0]"
    message: "param […]: set exactly one of value and default"
  - expression: "!([variables.spec]).exists(spec, (has(spec.resources) ? spec.resources : []).exists(step, (has(step.params) ? step.params : []).exists(param, has(param.value) == has(param.default))))"
    messageExpression: "([variables.spec]).map(spec, (has(spec.resources) ? spec.resources : []).exists(step, (has(step.params) ? step.params : []).exists(param, has(param.value) == has(param.default))), (has(spec.resources) ? spec.resources : []).map(step, (has(step.params) ? step.params : []).exists(param, has(param.value) == has(param.default)), (has(step.params) ? step.params : []).map(param, has(param.value) == has(param.default), \"resource [\" + string(step.name) + \"], param [\" + string(param.name) + \"]: set exactly one of value and default\")[0])[0])[0]"
    message: "resource […], param […]: set exactly one of value and default"
  - expression: "!([variables.spec]).exists(spec, (variables.steps).exists(name, size(variables.steps.filter(other, other == name)) > 1))"
    messageExpression: "([variables.spec]).map(spec, (variables.steps).exists(name, size(variables.steps.filter(other, other == name)) > 1), (variables.steps).map(name, size(variables.steps.filter(other, other == name)) > 1, \"two resources are named [\" + string(name) + \"]: rename one\")[0])[0]"
    message: "two resources are named […]: rename one"
  - expression: "!([variables.spec]).exists(spec, (has(spec.resources) ? spec.resources : []).exists(step, (has(step.templateRef.name) && step.templateRef.name != '') == (has(step.templateRef.options) && size(step.templateRef.options) > 0)))"
    messageExpression: "([variables.spec]).map(spec, (has(spec.resources) ? spec.resources : []).exists(step, (has(step.templateRef.name) && step.templateRef.name != '') == (has(step.templateRef.options) && size(step.templateRef.options) > 0)), (has(spec.resources) ? spec.resources : []).map(step, (has(step.templateRef.name) && step.templateRef.name != '') == (has(step.templateRef.options) && size(step.templateRef.options) > 0), \"resource [\" + string(step.name) + \"]: set exactly one of templateRef.name and templateRef.options\")[0])[0]"
    message: "resource […]: set exactly one of templateRef.name and templateRef.options"
  - expression: "!([variables.spec]).exists(spec, (has(spec.resources) ? spec.resources : []).exists(step, has(step.templateRef.options) && size(step.templateRef.options) == 1))"
    messageExpression: "([variables.spec]).map(spec, (has(spec.resources) ? spec.resources : []).exists(step, has(step.templateRef.options) && size(step.templateRef.options) == 1), (has(spec.resources) ? spec.resources : []).map(step, has(step.templateRef.options) && size(step.templateRef.options) == 1, \"resource [\" + string(step.name) + \"]: give at least two options, or use templateRef.name\")[0])[0]"
    message: "resource […]: give at least two options, or use templateRef.name"
  - expression: "!([variables.spec]).exists(spec, (has(spec.resources) ? spec.resources : []).exists(step, (has(step.templateRef.options) ? step.templateRef.options : []).exists(option, (has(option.name) && option.name != '') == (has(option.passThrough) && option.passThrough != ''))))"
    messageExpression: "([variables.spec]).map(spec, (has(spec.resources) ? spec.resources : []).exists(step, (has(step.templateRef.options) ? step.templateRef.options : []).exists(option, (has(option.name) && option.name != '') == (has(option.passThrough) && option.passThrough != ''))), (has(spec.resources) ? spec.resources : []).map(step, (has(step.templateRef.options) ? step.templateRef.options : []).exists(option, (has(option.name) && option.name != '') == (has(option.passThrough) && option.passThrough != '')), (has(step.templateRef.options) ? step.templateRef.options : []).map(option, (has(option.name) && option.name != '') == (has(option.passThrough) && option.passThrough != ''), \"resource [\" + string(step.name) + \"]: set exactly one of name and passThrough in each option\")[0])[0])[0]"
    message: "resource […]: set exactly one of name and passThrough in each option"
  - expression: "!([variables.spec]).exists(spec, (has(spec.resources) ? spec.resources : []).exists(step, (has(step.templateRef.options) ? step.templateRef.options : []).exists(option, has(option.name) && option.name != '' && size(step.templateRef.options.filter(other, has(other.name) && other.name == option.name)) > 1)))"
    messageExpression: "([variables.spec]).map(spec, (has(spec.resources) ? spec.resources : []).exists(step, (has(step.templateRef.options) ? step.templateRef.options : []).exists(option, has(option.name) && option.name != '' && size(step.templateRef.options.filter(other, has(other.name) && other.name == option.name)) > 1)), (has(spec.resources) ? spec.resources : []).map(step, (has(step.templateRef.options) ? step.templateRef.options : []).exists(option, has(option.name) && option.name != '' && size(step.templateRef.options.filter(other, has(other.name) && other.name == option.name)) > 1), (has(step.templateRef.options) ? step.templateRef.options : []).map(option, has(option.name) && option.name != '' && size(step.templateRef.options.filter(other, has(other.name) && other.name == option.name)) > 1, \"resource [\" + string(step.name) + \"]: two options name the template [\" + string(option.name) + \"]: keep one\")[0])[0])[0]"
    message: "resource […]: two options name the template […]: keep one"
  - expression: "!([variables.spec]).exists(spec, (has(spec.resources) ? spec.resources : []).exists(step, has(step.templateRef.options) && size(step.templateRef.options.filter(option, has(option.passThrough) && option.passThrough != '')) > 1))"
    messageExpression: "([variables.spec]).map(spec, (has(spec.resources) ? spec.resources : []).exists(step, has(step.templateRef.options) && size(step.templateRef.options.filter(option, has(option.passThrough) && option.passThrough != '')) > 1), (has(spec.resources) ? spec.resources : []).map(step, has(step.templateRef.options) && size(step.templateRef.options.filter(option, has(option.passThrough) && option.passThrough != '')) > 1, \"resource [\" + string(step.name) + \"]: two options pass through: keep one\")[0])[0]"
    message: "resource […]: two options pass through: keep one"
  - expression: "!([variables.spec]).exists(spec, (has(spec.resources) ? spec.resources : []).exists(step, (has(step.templateRef.options) ? step.templateRef.options : []).exists(option, size(step.templateRef.options.filter(other, other.selector == option.selector)) > 1)))"
    messageExpression: "([variables.spec]).map(spec, (has(spec.resources) ? spec.resources : []).exists(step, (has(step.templateRef.options) ? step.templateRef.options : []).exists(option, size(step.templateRef.options.filter(other, other.selector == option.selector)) > 1)), (has(spec.resources) ? spec.resources : []).map(step, (has(step.templateRef.options) ? step.templateRef.options : []).exists(option, size(step.templateRef.options.filter(other, other.selector == option.selector)) > 1), (has(step.templateRef.options) ? step.templateRef.options : []).map(option, size(step.templateRef.options.filter(other, other.selector == option.selector)) > 1, \"resource [\" + string(step.name) + \"]: two options have the same selector: make them differ\")[0])[0])[0]"
    message: "resource […]: two options have the same selector: make them differ"
  - expression: "!([variables.spec]).exists(spec, (has(spec.resources) ? spec.resources : []).exists(step, (has(step.templateRef.options) ? step.templateRef.options : []).exists(option, has(option.passThrough) && option.passThrough != '' && !(step.templateRef.kind in variables.inputFields))))"
    messageExpression: "([variables.spec]).map(spec, (has(spec.resources) ? spec.resources : []).exists(step, (has(step.templateRef.options) ? step.templateRef.options : []).exists(option, has(option.passThrough) && option.passThrough != '' && !(step.templateRef.kind in variables.inputFields))), (has(spec.resources) ? spec.resources : []).map(step, (has(step.templateRef.options) ? step.templateRef.options : []).exists(option, has(option.passThrough) && option.passThrough != '' && !(step.templateRef.kind in variables.inputFields)), (has(step.templateRef.options) ? step.templateRef.options : []).map(option, has(option.passThrough) && option.passThrough != '' && !(step.templateRef.kind in variables.inputFields), \"resource [\" + string(step.name) + \"]: a \" + string(step.templateRef.kind) + \" cannot pass through: remove that option, or make templateRef.kind a source, image or config template\")[0])[0])[0]"
    message: "resource […]: a … cannot pass through: remove that option, or make templateRef.kind a source, image or config template"
  - expression: "!([variables.spec]).exists(spec, (has(spec.resources) ? spec.resources : []).exists(step, (has(step.templateRef.options) ? step.templateRef.options : []).exists(option, (variables.inputFields).exists(kind, ([variables.inputFields[kind]]).exists(field, has(option.passThrough) && option.passThrough != '' && step.templateRef.kind == kind && !(field in step && step[field].exists(input, input.name == option.passThrough)))))))"
    messageExpression: "([variables.spec]).map(spec, (has(spec.resources) ? spec.resources : []).exists(step, (has(step.templateRef.options) ? step.templateRef.options : []).exists(option, (variables.inputFields).exists(kind, ([variables.inputFields[kind]]).exists(field, has(option.passThrough) && option.passThrough != '' && step.templateRef.kind == kind && !(field in step && step[field].exists(input, input.name == option.passThrough)))))), (has(spec.resources) ? spec.resources : []).map(step, (has(step.templateRef.options) ? step.templateRef.options : []).exists(option, (variables.inputFields).exists(kind, ([variables.inputFields[kind]]).exists(field, has(option.passThrough) && option.passThrough != '' && step.templateRef.kind == kind && !(field in step && step[field].exists(input, input.name == option.passThrough))))), (has(step.templateRef.options) ? step.templateRef.options : []).map(option, (variables.inputFields).exists(kind, ([variables.inputFields[kind]]).exists(field, has(option.passThrough) && option.passThrough != '' && step.templateRef.kind == kind && !(field in step && step[field].exists(input, input.name == option.passThrough)))), (variables.inputFields).map(kind, ([variables.inputFields[kind]]).exists(field, has(option.passThrough) && option.passThrough != '' && step.templateRef.kind == kind && !(field in step && step[field].exists(input, input.name == option.passThrough))), ([variables.inputFields[kind]]).map(field, has(option.passThrough) && option.passThrough != '' && step.templateRef.kind == kind && !(field in step && step[field].exists(input, input.name == option.passThrough)), \"resource [\" + string(step.name) + \"]: passThrough [\" + string(option.passThrough) + \"] must be the name of one of its \" + string(field) + \"\")[0])[0])[0])[0])[0]"
    message: "resource […]: passThrough […] must be the name of one of its …"
  - expression: "!([variables.spec]).exists(spec, (has(spec.resources) ? spec.resources : []).exists(step, (variables.providerKinds).exists(field, (!(field in step) ? [] : field == 'deployment' ? [step[field]] : step[field]).exists(input, !(input.resource in variables.steps)))))"
    messageExpression: "([variables.spec]).map(spec, (has(spec.resources) ? spec.resources : []).exists(step, (variables.providerKinds).exists(field, (!(field in step) ? [] : field == 'deployment' ? [step[field]] : step[field]).exists(input, !(input.resource in variables.steps)))), (has(spec.resources) ? spec.resources : []).map(step, (variables.providerKinds).exists(field, (!(field in step) ? [] : field == 'deployment' ? [step[field]] : step[field]).exists(input, !(input.resource in variables.steps))), (variables.providerKinds).map(field, (!(field in step) ? [] : field == 'deployment' ? [step[field]] : step[field]).exists(input, !(input.resource in variables.steps)), (!(field in step) ? [] : field == 'deployment' ? [step[field]] : step[field]).map(input, !(input.resource in variables.steps), \"resource [\" + string(step.name) + \"], \" + string(field) + \": there is no resource [\" + string(input.resource) + \"]: name one of spec.resources\")[0])[0])[0])[0]"
    message: "resource […], …: there is no resource […]: name one of spec.resources"
  - expression: "!([variables.spec]).exists(spec, (has(spec.resources) ? spec.resources : []).exists(step, (variables.providerKinds).exists(field, (!(field in step) ? [] : field == 'deployment' ? [step[field]] : step[field]).exists(input, variables.steps.indexOf(input.resource) >= variables.steps.indexOf(step.name)))))"
    messageExpression: "([variables.spec]).map(spec, (has(spec.resources) ? spec.resources : []).exists(step, (variables.providerKinds).exists(field, (!(field in step) ? [] : field == 'deployment' ? [step[field]] : step[field]).exists(input, variables.steps.indexOf(input.resource) >= variables.steps.indexOf(step.name)))), (has(spec.resources) ? spec.resources : []).map(step, (variables.providerKinds).exists(field, (!(field in step) ? [] : field == 'deployment' ? [step[field]] : step[field]).exists(input, variables.steps.indexOf(input.resource) >= variables.steps.indexOf(step.name))), (variables.providerKinds).map(field, (!(field in step) ? [] : field == 'deployment' ? [step[field]] : step[field]).exists(input, variables.steps.indexOf(input.resource) >= variables.steps.indexOf(step.name)), (!(field in step) ? [] : field == 'deployment' ? [step[field]] : step[field]).map(input, variables.steps.indexOf(input.resource) >= variables.steps.indexOf(step.name), \"resource [\" + string(step.name) + \"], \" + string(field) + \": [\" + string(input.resource) + \"] must come earlier in spec.resources\")[0])[0])[0])[0]"
    message: "resource […], …: […] must come earlier in spec.resources"
  - expression: "!([variables.spec]).exists(spec, (has(spec.resources) ? spec.resources : []).exists(step, (variables.providerKinds).exists(field, (!(field in step) ? [] : field == 'deployment' ? [step[field]] : step[field]).exists(input, spec.resources.exists(provider, provider.name == input.resource && !(provider.templateRef.kind in variables.providerKinds[field]))))))"
    messageExpression: "([variables.spec]).map(spec, (has(spec.resources) ? spec.resources : []).exists(step, (variables.providerKinds).exists(field, (!(field in step) ? [] : field == 'deployment' ? [step[field]] : step[field]).exists(input, spec.resources.exists(provider, provider.name == input.resource && !(provider.templateRef.kind in variables.providerKinds[field]))))), (has(spec.resources) ? spec.resources : []).map(step, (variables.providerKinds).exists(field, (!(field in step) ? [] : field == 'deployment' ? [step[field]] : step[field]).exists(input, spec.resources.exists(provider, provider.name == input.resource && !(provider.templateRef.kind in variables.providerKinds[field])))), (variables.providerKinds).map(field, (!(field in step) ? [] : field == 'deployment' ? [step[field]] : step[field]).exists(input, spec.resources.exists(provider, provider.name == input.resource && !(provider.templateRef.kind in variables.providerKinds[field]))), (!(field in step) ? [] : field == 'deployment' ? [step[field]] : step[field]).map(input, spec.resources.exists(provider, provider.name == input.resource && !(provider.templateRef.kind in variables.providerKinds[field])), \"resource [\" + string(step.name) + \"], \" + string(field) + \": [\" + string(input.resource) + \"] must use a \" + string(variables.providerKinds[field].join(' or ')) + \"\")[0])[0])[0])[0]"
    message: "resource […], …: […] must use a …"
  - expression: "!([variables.spec]).exists(spec, (has(spec.resources) ? spec.resources : []).exists(step, step.templateRef.kind == 'ClusterDeploymentTemplate' && !has(step.deployment)))"
    messageExpression: "([variables.spec]).map(spec, (has(spec.resources) ? spec.resources : []).exists(step, step.templateRef.kind == 'ClusterDeploymentTemplate' && !has(step.deployment)), (has(spec.resources) ? spec.resources : []).map(step, step.templateRef.kind == 'ClusterDeploymentTemplate' && !has(step.deployment), \"resource [\" + string(step.name) + \"]: a ClusterDeploymentTemplate needs a deployment: set deployment.resource\")[0])[0]"
    message: "resource […]: a ClusterDeploymentTemplate needs a deployment: set deployment.resource"
  - expression: "!([variables.spec]).exists(spec, (has(spec.resources) ? spec.resources : []).exists(step, step.templateRef.kind != 'ClusterDeploymentTemplate' && has(step.deployment)))"
    messageExpression: "([variables.spec]).map(spec, (has(spec.resources) ? spec.resources : []).exists(step, step.templateRef.kind != 'ClusterDeploymentTemplate' && has(step.deployment)), (has(spec.resources) ? spec.resources : []).map(step, step.templateRef.kind != 'ClusterDeploymentTemplate' && has(step.deployment), \"resource [\" + string(step.name) + \"]: only a ClusterDeploymentTemplate takes a deployment: use sources instead\")[0])[0]"
    message: "resource […]: only a ClusterDeploymentTemplate takes a deployment: use sources instead"
  - expression: "!([variables.spec]).exists(spec, (has(spec.resources) ? spec.resources : []).exists(step, step.templateRef.kind == 'ClusterDeploymentTemplate' && has(step.configs) && size(step.configs) > 0))"
    messageExpression: "([variables.spec]).map(spec, (has(spec.resources) ? spec.resources : []).exists(step, step.templateRef.kind == 'ClusterDeploymentTemplate' && has(step.configs) && size(step.configs) > 0), (has(spec.resources) ? spec.resources : []).map(step, step.templateRef.kind == 'ClusterDeploymentTemplate' && has(step.configs) && size(step.configs) > 0, \"resource [\" + string(step.name) + \"]: a ClusterDeploymentTemplate takes no configs: remove them\")[0])[0]"
    message: "resource […]: a ClusterDeploymentTemplate takes no configs: remove them"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: overprint-templates
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: "0.1.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups: [carto.run]
      apiVersions: [v1alpha1]
      operations: [CREATE, UPDATE]
      resources: ["clustertemplates","clustersourcetemplates","clusterimagetemplates","clusterconfigtemplates","clusterdeploymenttemplates","clusterruntemplates"]
  matchConditions:
  # A stored object that breaks a rule can still be labelled, applied again, and rid of its finalizers.
  - name: spec-changed
    expression: oldObject == null || object.?spec != oldObject.?spec
  variables:
  - name: spec
    expression: dyn(object.spec)
  - name: yttEntries
    expression: "has(variables.spec.ytt) && type(variables.spec.ytt) == list ? variables.spec.ytt : []"
  - name: multiMatch
    expression: "has(variables.spec.healthRule) && has(variables.spec.healthRule.multiMatch) ? variables.spec.healthRule.multiMatch : {}"
  - name: brokenPath
    expression: "r'^$|^\\s|(^|[^\\\\])\\[[^\\]]*$'"
  validations:
  - expression: "!([variables.spec]).exists(spec, has(spec.ytt) && type(spec.ytt) != string && type(spec.ytt) != list)"
    messageExpression: "([variables.spec]).map(spec, has(spec.ytt) && type(spec.ytt) != string && type(spec.ytt) != list, \"spec.ytt must be a string, or a list of layers\")[0]"
    message: "spec.ytt must be a string, or a list of layers"
  - expression: "!([variables.spec]).exists(spec, (variables.yttEntries).exists(entry, type(entry) != string && !(type(entry) == map && has(entry.content) && entry.all(key, key in ['name', 'content'] && type(entry[key]) == string))))"
    messageExpression: "([variables.spec]).map(spec, (variables.yttEntries).exists(entry, type(entry) != string && !(type(entry) == map && has(entry.content) && entry.all(key, key in ['name', 'content'] && type(entry[key]) == string))), (variables.yttEntries).map(entry, type(entry) != string && !(type(entry) == map && has(entry.content) && entry.all(key, key in ['name', 'content'] && type(entry[key]) == string)), \"each entry of spec.ytt must be a string, or a map of the strings name and content: to write a layer as YAML, begin it with `- |`\")[0])[0]"
    message: "each entry of spec.ytt must be a string, or a map of the strings name and content: to write a layer as YAML, begin it with `- |`"
  - expression: "!([variables.spec]).exists(spec, (variables.yttEntries).exists(entry, type(entry) == map && has(entry.name) && type(entry.name) == string && size(variables.yttEntries.filter(other, type(other) == map && has(other.name) && other.name == entry.name)) > 1))"
    messageExpression: "([variables.spec]).map(spec, (variables.yttEntries).exists(entry, type(entry) == map && has(entry.name) && type(entry.name) == string && size(variables.yttEntries.filter(other, type(other) == map && has(other.name) && other.name == entry.name)) > 1), (variables.yttEntries).map(entry, type(entry) == map && has(entry.name) && type(entry.name) == string && size(variables.yttEntries.filter(other, type(other) == map && has(other.name) && other.name == entry.name)) > 1, \"two entries of spec.ytt are named [\" + string(entry.name) + \"]: rename one\")[0])[0]"
    message: "two entries of spec.ytt are named […]: rename one"
  - expression: "!([variables.spec]).exists(spec, !has(spec.template) && (!has(spec.ytt) || spec.ytt == '' || spec.ytt == []) && !(has(spec.additional_ytt_files) && size(spec.additional_ytt_files) > 0))"
    messageExpression: "([variables.spec]).map(spec, !has(spec.template) && (!has(spec.ytt) || spec.ytt == '' || spec.ytt == []) && !(has(spec.additional_ytt_files) && size(spec.additional_ytt_files) > 0), \"there is nothing to stamp: set spec.template or spec.ytt\")[0]"
    message: "there is nothing to stamp: set spec.template or spec.ytt"
  - expression: "!([variables.spec]).exists(spec, has(spec.template) && has(spec.ytt) && type(spec.ytt) == string && spec.ytt != '')"
    messageExpression: "([variables.spec]).map(spec, has(spec.template) && has(spec.ytt) && type(spec.ytt) == string && spec.ytt != '', \"set only one of spec.template and spec.ytt, or make spec.ytt a list to lay it over the template\")[0]"
    message: "set only one of spec.template and spec.ytt, or make spec.ytt a list to lay it over the template"
  - expression: "!([variables.spec]).exists(spec, has(spec.template) && !(has(spec.template.kind) && type(spec.template.kind) == string && spec.template.kind != ''))"
    messageExpression: "([variables.spec]).map(spec, has(spec.template) && !(has(spec.template.kind) && type(spec.template.kind) == string && spec.template.kind != ''), \"spec.template must be a Kubernetes object: set its kind\")[0]"
    message: "spec.template must be a Kubernetes object: set its kind"
  - expression: "!([variables.spec]).exists(spec, has(spec.template) && has(spec.template.metadata) && type(spec.template.metadata) == map && has(spec.template.metadata.namespace) && type(spec.template.metadata.namespace) == string && spec.template.metadata.namespace != '')"
    messageExpression: "([variables.spec]).map(spec, has(spec.template) && has(spec.template.metadata) && type(spec.template.metadata) == map && has(spec.template.metadata.namespace) && type(spec.template.metadata.namespace) == string && spec.template.metadata.namespace != '', \"remove spec.template.metadata.namespace: objects are stamped in their owner's namespace\")[0]"
    message: "remove spec.template.metadata.namespace: objects are stamped in their owner's namespace"
  - expression: "!([variables.spec]).exists(spec, object.kind == 'ClusterRunTemplate' && has(spec.template) && !has(spec.template.spec))"
    messageExpression: "([variables.spec]).map(spec, object.kind == 'ClusterRunTemplate' && has(spec.template) && !has(spec.template.spec), \"spec.template of a ClusterRunTemplate must have a spec: add one\")[0]"
    message: "spec.template of a ClusterRunTemplate must have a spec: add one"
  - expression: "!([variables.spec]).exists(spec, has(spec.retentionPolicy) && (!has(spec.lifecycle) || spec.lifecycle == 'mutable'))"
    messageExpression: "([variables.spec]).map(spec, has(spec.retentionPolicy) && (!has(spec.lifecycle) || spec.lifecycle == 'mutable'), \"a mutable template has no runs to retain: remove spec.retentionPolicy, or set spec.lifecycle to immutable or tekton\")[0]"
    message: "a mutable template has no runs to retain: remove spec.retentionPolicy, or set spec.lifecycle to immutable or tekton"
  - expression: "!([variables.spec]).exists(spec, has(spec.healthRule) && ![ has(spec.healthRule.alwaysHealthy), has(spec.healthRule.singleConditionType) && spec.healthRule.singleConditionType != '', has(spec.healthRule.multiMatch) ].exists_one(present, present))"
    messageExpression: "([variables.spec]).map(spec, has(spec.healthRule) && ![ has(spec.healthRule.alwaysHealthy), has(spec.healthRule.singleConditionType) && spec.healthRule.singleConditionType != '', has(spec.healthRule.multiMatch) ].exists_one(present, present), \"spec.healthRule: set exactly one of alwaysHealthy, singleConditionType and multiMatch\")[0]"
    message: "spec.healthRule: set exactly one of alwaysHealthy, singleConditionType and multiMatch"
  - expression: "!([variables.spec]).exists(spec, (variables.multiMatch).exists(side, variables.multiMatch[side].all(terms, size(variables.multiMatch[side][terms]) == 0)))"
    messageExpression: "([variables.spec]).map(spec, (variables.multiMatch).exists(side, variables.multiMatch[side].all(terms, size(variables.multiMatch[side][terms]) == 0)), (variables.multiMatch).map(side, variables.multiMatch[side].all(terms, size(variables.multiMatch[side][terms]) == 0), \"spec.healthRule.multiMatch.\" + string(side) + \" has no terms: add matchConditions or matchFields\")[0])[0]"
    message: "spec.healthRule.multiMatch.… has no terms: add matchConditions or matchFields"
  - expression: "!([variables.spec]).exists(spec, (variables.multiMatch).exists(side, ([variables.multiMatch[side]]).exists(terms, (has(terms.matchFields) ? terms.matchFields : []).exists(term, term.key.matches(variables.brokenPath)))))"
    messageExpression: "([variables.spec]).map(spec, (variables.multiMatch).exists(side, ([variables.multiMatch[side]]).exists(terms, (has(terms.matchFields) ? terms.matchFields : []).exists(term, term.key.matches(variables.brokenPath)))), (variables.multiMatch).map(side, ([variables.multiMatch[side]]).exists(terms, (has(terms.matchFields) ? terms.matchFields : []).exists(term, term.key.matches(variables.brokenPath))), ([variables.multiMatch[side]]).map(terms, (has(terms.matchFields) ? terms.matchFields : []).exists(term, term.key.matches(variables.brokenPath)), (has(terms.matchFields) ? terms.matchFields : []).map(term, term.key.matches(variables.brokenPath), \"spec.healthRule.multiMatch.\" + string(side) + \": key [\" + string(term.key) + \"] must be a JSONPath, such as status.phase\")[0])[0])[0])[0]"
    message: "spec.healthRule.multiMatch.…: key […] must be a JSONPath, such as status.phase"
  - expression: "!([variables.spec]).exists(spec, (['urlPath', 'revisionPath', 'imagePath', 'configPath']).exists(field, field in spec && spec[field].matches(variables.brokenPath)))"
    messageExpression: "([variables.spec]).map(spec, (['urlPath', 'revisionPath', 'imagePath', 'configPath']).exists(field, field in spec && spec[field].matches(variables.brokenPath)), (['urlPath', 'revisionPath', 'imagePath', 'configPath']).map(field, field in spec && spec[field].matches(variables.brokenPath), \"spec.\" + string(field) + \" must be a JSONPath, such as .status.url\")[0])[0]"
    message: "spec.… must be a JSONPath, such as .status.url"
  - expression: "!([variables.spec]).exists(spec, object.kind == 'ClusterDeploymentTemplate' && has(spec.observedMatches) == has(spec.observedCompletion))"
    messageExpression: "([variables.spec]).map(spec, object.kind == 'ClusterDeploymentTemplate' && has(spec.observedMatches) == has(spec.observedCompletion), \"set exactly one of spec.observedMatches and spec.observedCompletion\")[0]"
    message: "set exactly one of spec.observedMatches and spec.observedCompletion"
  - expression: "!([variables.spec]).exists(spec, (has(spec.additional_ytt_files) ? spec.additional_ytt_files : []).exists(files, format.dns1123Label().validate(files.namespace).hasValue()))"
    messageExpression: "([variables.spec]).map(spec, (has(spec.additional_ytt_files) ? spec.additional_ytt_files : []).exists(files, format.dns1123Label().validate(files.namespace).hasValue()), (has(spec.additional_ytt_files) ? spec.additional_ytt_files : []).map(files, format.dns1123Label().validate(files.namespace).hasValue(), \"spec.additional_ytt_files: [\" + string(files.namespace) + \"] must be the name of one namespace; there is no wildcard\")[0])[0]"
    message: "spec.additional_ytt_files: […] must be the name of one namespace; there is no wildcard"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: overprint-selectors
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: "0.1.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups: [carto.run]
      apiVersions: [v1alpha1]
      operations: [CREATE, UPDATE]
      resources: ["clustersupplychains","clusterdeliveries","clustertemplates","clustersourcetemplates","clusterimagetemplates","clusterconfigtemplates","clusterdeploymenttemplates","clusterruntemplates"]
  matchConditions:
  # A stored object that breaks a rule can still be labelled, applied again, and rid of its finalizers.
  - name: spec-changed
    expression: oldObject == null || object.?spec != oldObject.?spec
  variables:
  - name: spec
    expression: dyn(object.spec)
  - name: selectors
    expression: "has(variables.spec.resources) ? [[{ 'place': dyn('spec'), 'hint': dyn('selector, selectorMatchExpressions or selectorMatchFields'), 'terms': dyn({ 'matchLabels': dyn(has(variables.spec.selector) ? variables.spec.selector : {}), 'matchExpressions': dyn(has(variables.spec.selectorMatchExpressions) ? variables.spec.selectorMatchExpressions : []), 'matchFields': dyn(has(variables.spec.selectorMatchFields) ? variables.spec.selectorMatchFields : []) }) }]] + variables.spec.resources.map(step, has(step.templateRef.options), step.templateRef.options.map(option, { 'place': dyn('resource [' + step.name + '], option [' + (has(option.name) ? option.name : 'passThrough') + ']'), 'hint': dyn('matchLabels, matchExpressions or matchFields'), 'terms': dyn(option.selector) })) : [(has(variables.spec.additional_ytt_files) ? variables.spec.additional_ytt_files : []).map(files, { 'place': dyn('spec.additional_ytt_files for namespace [' + files.namespace + ']'), 'hint': dyn('matchLabels, matchExpressions or match_labels'), 'terms': dyn(has(files.selector) ? files.selector : {}) })]"
  - name: fields
    expression: "['spec.serviceAccountName', 'spec.source', 'spec.source.git', 'spec.source.git.url', 'spec.source.git.ref', 'spec.source.git.ref.branch', 'spec.source.git.ref.tag', 'spec.source.git.ref.commit', 'spec.source.image', 'spec.source.subPath'] + (object.kind == 'ClusterSupplyChain' ? ['spec.build', 'spec.image'] : [])"
  - name: fieldPrefixes
    expression: "['metadata', 'spec.params'] + (object.kind == 'ClusterSupplyChain' ? ['spec.build.env', 'spec.env', 'spec.resources', 'spec.serviceClaims'] : [])"
  - name: brokenPath
    expression: "r'^$|^\\s|(^|[^\\\\])\\[[^\\]]*$'"
  validations:
  - expression: "!([variables.spec]).exists(spec, (variables.selectors).exists(group, (group).exists(it, it.terms.all(form, size(it.terms[form]) == 0))))"
    messageExpression: "([variables.spec]).map(spec, (variables.selectors).exists(group, (group).exists(it, it.terms.all(form, size(it.terms[form]) == 0))), (variables.selectors).map(group, (group).exists(it, it.terms.all(form, size(it.terms[form]) == 0)), (group).map(it, it.terms.all(form, size(it.terms[form]) == 0), \"\" + string(it.place) + \": a selector needs at least one term: set \" + string(it.hint) + \"\")[0])[0])[0]"
    message: "…: a selector needs at least one term: set …"
  - expression: "!([variables.spec]).exists(spec, (variables.selectors).exists(group, (group).exists(it, (has(it.terms.matchLabels) ? it.terms.matchLabels : []).exists(key, format.qualifiedName().validate(key).hasValue() || format.labelValue().validate(it.terms.matchLabels[key]).hasValue()))))"
    messageExpression: "([variables.spec]).map(spec, (variables.selectors).exists(group, (group).exists(it, (has(it.terms.matchLabels) ? it.terms.matchLabels : []).exists(key, format.qualifiedName().validate(key).hasValue() || format.labelValue().validate(it.terms.matchLabels[key]).hasValue()))), (variables.selectors).map(group, (group).exists(it, (has(it.terms.matchLabels) ? it.terms.matchLabels : []).exists(key, format.qualifiedName().validate(key).hasValue() || format.labelValue().validate(it.terms.matchLabels[key]).hasValue())), (group).map(it, (has(it.terms.matchLabels) ? it.terms.matchLabels : []).exists(key, format.qualifiedName().validate(key).hasValue() || format.labelValue().validate(it.terms.matchLabels[key]).hasValue()), (has(it.terms.matchLabels) ? it.terms.matchLabels : []).map(key, format.qualifiedName().validate(key).hasValue() || format.labelValue().validate(it.terms.matchLabels[key]).hasValue(), \"\" + string(it.place) + \": [\" + string(key) + \": \" + string(it.terms.matchLabels[key]) + \"] is not a valid label: use up to 63 letters, digits, '-', '_' and '.', and begin and end with a letter or digit\")[0])[0])[0])[0]"
    message: "…: […: …] is not a valid label: use up to 63 letters, digits, '-', '_' and '.', and begin and end with a letter or digit"
  - expression: "!([variables.spec]).exists(spec, (variables.selectors).exists(group, (group).exists(it, (has(it.terms.match_labels) ? it.terms.match_labels : []).exists(term, ([term.split('=')]).exists(parts, size(parts) > 2 || format.qualifiedName().validate(parts[0]).hasValue() || size(parts) == 2 && format.labelValue().validate(parts[1]).hasValue())))))"
    messageExpression: "([variables.spec]).map(spec, (variables.selectors).exists(group, (group).exists(it, (has(it.terms.match_labels) ? it.terms.match_labels : []).exists(term, ([term.split('=')]).exists(parts, size(parts) > 2 || format.qualifiedName().validate(parts[0]).hasValue() || size(parts) == 2 && format.labelValue().validate(parts[1]).hasValue())))), (variables.selectors).map(group, (group).exists(it, (has(it.terms.match_labels) ? it.terms.match_labels : []).exists(term, ([term.split('=')]).exists(parts, size(parts) > 2 || format.qualifiedName().validate(parts[0]).hasValue() || size(parts) == 2 && format.labelValue().validate(parts[1]).hasValue()))), (group).map(it, (has(it.terms.match_labels) ? it.terms.match_labels : []).exists(term, ([term.split('=')]).exists(parts, size(parts) > 2 || format.qualifiedName().validate(parts[0]).hasValue() || size(parts) == 2 && format.labelValue().validate(parts[1]).hasValue())), (has(it.terms.match_labels) ? it.terms.match_labels : []).map(term, ([term.split('=')]).exists(parts, size(parts) > 2 || format.qualifiedName().validate(parts[0]).hasValue() || size(parts) == 2 && format.labelValue().validate(parts[1]).hasValue()), ([term.split('=')]).map(parts, size(parts) > 2 || format.qualifiedName().validate(parts[0]).hasValue() || size(parts) == 2 && format.labelValue().validate(parts[1]).hasValue(), \"\" + string(it.place) + \": write [\" + string(term) + \"] in match_labels as a label's key, or as key=value\")[0])[0])[0])[0])[0]"
    message: "…: write […] in match_labels as a label's key, or as key=value"
  - expression: "!([variables.spec]).exists(spec, (variables.selectors).exists(group, (group).exists(it, (has(it.terms.matchExpressions) ? it.terms.matchExpressions : []).exists(term, format.qualifiedName().validate(term.key).hasValue() || has(term.values) && term.values.exists(value, format.labelValue().validate(value).hasValue())))))"
    messageExpression: "([variables.spec]).map(spec, (variables.selectors).exists(group, (group).exists(it, (has(it.terms.matchExpressions) ? it.terms.matchExpressions : []).exists(term, format.qualifiedName().validate(term.key).hasValue() || has(term.values) && term.values.exists(value, format.labelValue().validate(value).hasValue())))), (variables.selectors).map(group, (group).exists(it, (has(it.terms.matchExpressions) ? it.terms.matchExpressions : []).exists(term, format.qualifiedName().validate(term.key).hasValue() || has(term.values) && term.values.exists(value, format.labelValue().validate(value).hasValue()))), (group).map(it, (has(it.terms.matchExpressions) ? it.terms.matchExpressions : []).exists(term, format.qualifiedName().validate(term.key).hasValue() || has(term.values) && term.values.exists(value, format.labelValue().validate(value).hasValue())), (has(it.terms.matchExpressions) ? it.terms.matchExpressions : []).map(term, format.qualifiedName().validate(term.key).hasValue() || has(term.values) && term.values.exists(value, format.labelValue().validate(value).hasValue()), \"\" + string(it.place) + \": the term for [\" + string(term.key) + \"] holds an invalid label key or value: use up to 63 letters, digits, '-', '_' and '.', and begin and end with a letter or digit\")[0])[0])[0])[0]"
    message: "…: the term for […] holds an invalid label key or value: use up to 63 letters, digits, '-', '_' and '.', and begin and end with a letter or digit"
  - expression: "!([variables.spec]).exists(spec, (variables.selectors).exists(group, (group).exists(it, (['matchExpressions', 'matchFields']).exists(form, (form in it.terms ? it.terms[form] : []).exists(term, !(term.operator in ['In', 'NotIn', 'Exists', 'DoesNotExist']))))))"
    messageExpression: "([variables.spec]).map(spec, (variables.selectors).exists(group, (group).exists(it, (['matchExpressions', 'matchFields']).exists(form, (form in it.terms ? it.terms[form] : []).exists(term, !(term.operator in ['In', 'NotIn', 'Exists', 'DoesNotExist']))))), (variables.selectors).map(group, (group).exists(it, (['matchExpressions', 'matchFields']).exists(form, (form in it.terms ? it.terms[form] : []).exists(term, !(term.operator in ['In', 'NotIn', 'Exists', 'DoesNotExist'])))), (group).map(it, (['matchExpressions', 'matchFields']).exists(form, (form in it.terms ? it.terms[form] : []).exists(term, !(term.operator in ['In', 'NotIn', 'Exists', 'DoesNotExist']))), (['matchExpressions', 'matchFields']).map(form, (form in it.terms ? it.terms[form] : []).exists(term, !(term.operator in ['In', 'NotIn', 'Exists', 'DoesNotExist'])), (form in it.terms ? it.terms[form] : []).map(term, !(term.operator in ['In', 'NotIn', 'Exists', 'DoesNotExist']), \"\" + string(it.place) + \": change the operator [\" + string(term.operator) + \"] to In, NotIn, Exists or DoesNotExist\")[0])[0])[0])[0])[0]"
    message: "…: change the operator […] to In, NotIn, Exists or DoesNotExist"
  - expression: "!([variables.spec]).exists(spec, (variables.selectors).exists(group, (group).exists(it, (['matchExpressions', 'matchFields']).exists(form, (form in it.terms ? it.terms[form] : []).exists(term, term.operator in ['In', 'NotIn'] && !(has(term.values) && size(term.values) > 0))))))"
    messageExpression: "([variables.spec]).map(spec, (variables.selectors).exists(group, (group).exists(it, (['matchExpressions', 'matchFields']).exists(form, (form in it.terms ? it.terms[form] : []).exists(term, term.operator in ['In', 'NotIn'] && !(has(term.values) && size(term.values) > 0))))), (variables.selectors).map(group, (group).exists(it, (['matchExpressions', 'matchFields']).exists(form, (form in it.terms ? it.terms[form] : []).exists(term, term.operator in ['In', 'NotIn'] && !(has(term.values) && size(term.values) > 0)))), (group).map(it, (['matchExpressions', 'matchFields']).exists(form, (form in it.terms ? it.terms[form] : []).exists(term, term.operator in ['In', 'NotIn'] && !(has(term.values) && size(term.values) > 0))), (['matchExpressions', 'matchFields']).map(form, (form in it.terms ? it.terms[form] : []).exists(term, term.operator in ['In', 'NotIn'] && !(has(term.values) && size(term.values) > 0)), (form in it.terms ? it.terms[form] : []).map(term, term.operator in ['In', 'NotIn'] && !(has(term.values) && size(term.values) > 0), \"\" + string(it.place) + \": \" + string(term.operator) + \" needs values: give some for [\" + string(term.key) + \"]\")[0])[0])[0])[0])[0]"
    message: "…: … needs values: give some for […]"
  - expression: "!([variables.spec]).exists(spec, (variables.selectors).exists(group, (group).exists(it, (['matchExpressions', 'matchFields']).exists(form, (form in it.terms ? it.terms[form] : []).exists(term, term.operator in ['Exists', 'DoesNotExist'] && has(term.values) && size(term.values) > 0)))))"
    messageExpression: "([variables.spec]).map(spec, (variables.selectors).exists(group, (group).exists(it, (['matchExpressions', 'matchFields']).exists(form, (form in it.terms ? it.terms[form] : []).exists(term, term.operator in ['Exists', 'DoesNotExist'] && has(term.values) && size(term.values) > 0)))), (variables.selectors).map(group, (group).exists(it, (['matchExpressions', 'matchFields']).exists(form, (form in it.terms ? it.terms[form] : []).exists(term, term.operator in ['Exists', 'DoesNotExist'] && has(term.values) && size(term.values) > 0))), (group).map(it, (['matchExpressions', 'matchFields']).exists(form, (form in it.terms ? it.terms[form] : []).exists(term, term.operator in ['Exists', 'DoesNotExist'] && has(term.values) && size(term.values) > 0)), (['matchExpressions', 'matchFields']).map(form, (form in it.terms ? it.terms[form] : []).exists(term, term.operator in ['Exists', 'DoesNotExist'] && has(term.values) && size(term.values) > 0), (form in it.terms ? it.terms[form] : []).map(term, term.operator in ['Exists', 'DoesNotExist'] && has(term.values) && size(term.values) > 0, \"\" + string(it.place) + \": \" + string(term.operator) + \" takes no values: remove those of [\" + string(term.key) + \"]\")[0])[0])[0])[0])[0]"
    message: "…: … takes no values: remove those of […]"
  - expression: "!([variables.spec]).exists(spec, (variables.selectors).exists(group, (group).exists(it, (has(it.terms.matchFields) ? it.terms.matchFields : []).exists(term, term.key.matches(variables.brokenPath) || !(term.key in variables.fields || variables.fieldPrefixes.exists(prefix, term.key.startsWith(prefix)))))))"
    messageExpression: "([variables.spec]).map(spec, (variables.selectors).exists(group, (group).exists(it, (has(it.terms.matchFields) ? it.terms.matchFields : []).exists(term, term.key.matches(variables.brokenPath) || !(term.key in variables.fields || variables.fieldPrefixes.exists(prefix, term.key.startsWith(prefix)))))), (variables.selectors).map(group, (group).exists(it, (has(it.terms.matchFields) ? it.terms.matchFields : []).exists(term, term.key.matches(variables.brokenPath) || !(term.key in variables.fields || variables.fieldPrefixes.exists(prefix, term.key.startsWith(prefix))))), (group).map(it, (has(it.terms.matchFields) ? it.terms.matchFields : []).exists(term, term.key.matches(variables.brokenPath) || !(term.key in variables.fields || variables.fieldPrefixes.exists(prefix, term.key.startsWith(prefix)))), (has(it.terms.matchFields) ? it.terms.matchFields : []).map(term, term.key.matches(variables.brokenPath) || !(term.key in variables.fields || variables.fieldPrefixes.exists(prefix, term.key.startsWith(prefix))), \"\" + string(it.place) + \": cannot select by the field [\" + string(term.key) + \"]: use one of \" + string(variables.fields.join(', ')) + \", or a JSONPath that begins with one of \" + string(variables.fieldPrefixes.join(', ')) + \"\")[0])[0])[0])[0]"
    message: "…: cannot select by the field […]: use one of …, or a JSONPath that begins with one of …"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: overprint-blueprints
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: "0.1.0"
spec:
  policyName: overprint-blueprints
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: overprint-templates
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: "0.1.0"
spec:
  policyName: overprint-templates
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: overprint-selectors
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: "0.1.0"
spec:
  policyName: overprint-selectors
  validationActions: [Deny]
