//! What a step passes on, and the gates of a ClusterDeploymentTemplate.

use std::collections::BTreeMap;

use overprint_yaml::Node;

use super::json::{is_spelled, plain_text, sorted};
use super::jsonpath::{JsonPath, PathError};
use crate::api::{ObservedValue, OutputSpec};

#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    Source { url: Node, revision: Node },
    Image(Node),
    Config(Node),
}

impl Output {
    /// Its parts, by the names that status and the context give them.
    pub fn parts(&self) -> Vec<(&'static str, &Node)> {
        match self {
            Self::Source { url, revision } => vec![("url", url), ("revision", revision)],
            Self::Image(image) => vec![("image", image)],
            Self::Config(config) => vec![("config", config)],
        }
    }

    /// From a map with exactly the parts of one type.
    pub fn from_parts(parts: &Node) -> Option<Self> {
        let part = |name| parts.get(name).cloned();
        match parts.as_map()?.len() {
            1 => part("image").map(Self::Image).or_else(|| part("config").map(Self::Config)),
            2 => Some(Self::Source { url: part("url")?, revision: part("revision")? }),
            _ => None,
        }
    }

    /// `source`, `image` or `config`.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Source { .. } => "source",
            Self::Image(_) => "image",
            Self::Config(_) => "config",
        }
    }

    /// As the context holds it.
    pub(super) fn as_input(&self, name: &str) -> Node {
        let parts = self.parts().into_iter().map(|(part, value)| (part, sorted(value)));
        Node::map(parts.chain([("name", name.into())]).collect::<BTreeMap<_, _>>())
    }
}

#[derive(Debug)]
pub(super) enum OutputRule {
    Source { url: JsonPath, revision: JsonPath },
    Image(JsonPath),
    Config(JsonPath),
    Deployment(Gate),
    None,
    Run(Vec<(String, JsonPath)>),
}

#[derive(Debug)]
pub(super) enum Gate {
    /// Inputs and outputs. With none, the gate is open.
    Matches(Vec<(JsonPath, JsonPath)>),
    Completion {
        succeeded: (JsonPath, String),
        failed: Option<(JsonPath, String)>,
    },
}

pub(super) enum NoOutput {
    Unreadable { path: String },
    NotMet(String),
    Failed(String),
    NoGeneration,
    Other(&'static str),
}

impl OutputRule {
    pub fn new(spec: &OutputSpec) -> Self {
        let observed = |observed: &ObservedValue| (JsonPath::new(&observed.key), observed.value.clone());
        match spec {
            OutputSpec::Source { url_path, revision_path } => {
                Self::Source { url: JsonPath::new(url_path), revision: JsonPath::new(revision_path) }
            }
            OutputSpec::Image { path } => Self::Image(JsonPath::new(path)),
            OutputSpec::Config { path } => Self::Config(JsonPath::new(path)),
            OutputSpec::Deployment { matches, completion: Some(completion) } if matches.is_empty() => {
                let failed = completion.failed.as_ref().map(observed);
                Self::Deployment(Gate::Completion { succeeded: observed(&completion.succeeded), failed })
            }
            OutputSpec::Deployment { matches, .. } => {
                let pairs = matches.iter().map(|pair| (JsonPath::new(&pair.input), JsonPath::new(&pair.output)));
                Self::Deployment(Gate::Matches(pairs.collect()))
            }
            OutputSpec::Plain => Self::None,
            OutputSpec::Run { paths } => {
                Self::Run(paths.iter().map(|(name, path)| (name.clone(), JsonPath::new(path))).collect())
            }
        }
    }

    pub fn paths(&self) -> Vec<&JsonPath> {
        match self {
            Self::Source { url, revision } => vec![url, revision],
            Self::Image(path) | Self::Config(path) => vec![path],
            Self::Deployment(Gate::Matches(pairs)) => {
                pairs.iter().flat_map(|(input, output)| [input, output]).collect()
            }
            Self::Deployment(Gate::Completion { succeeded, failed }) => {
                [succeeded].into_iter().chain(failed).map(|(path, _)| path).collect()
            }
            Self::None => Vec::new(),
            Self::Run(paths) => paths.iter().map(|(_, path)| path).collect(),
        }
    }

    /// A step's output. `object` is `None` if no run has succeeded.
    pub fn read(&self, object: Option<&Node>, deployment: Option<&Output>) -> Result<Option<Output>, NoOutput> {
        let value = |path: &JsonPath| {
            let found = object.and_then(|object| path.find(object).ok());
            found.cloned().ok_or_else(|| NoOutput::Unreadable { path: path.to_string() })
        };
        let not_null = |path| value(path).map(|value| Some(value).filter(|value| !value.is_null()));
        match self {
            Self::Source { url, revision } => Ok(Some(Output::Source { url: value(url)?, revision: value(revision)? })),
            Self::Image(path) => Ok(not_null(path)?.map(Output::Image)),
            Self::Config(path) => Ok(not_null(path)?.map(Output::Config)),
            Self::Deployment(gate) => {
                gate.check(object.ok_or(NoOutput::Other("no run has succeeded"))?)?;
                deployment.cloned().map(Some).ok_or(NoOutput::Other("deployment not found in upstream template"))
            }
            Self::None | Self::Run(_) => Ok(None),
        }
    }

    /// A Runnable's outputs.
    pub fn read_run(&self, run: &Node) -> Result<BTreeMap<String, Node>, String> {
        let Self::Run(paths) = self else { return Ok(BTreeMap::new()) };
        let read = |(name, path): &(String, JsonPath)| match path.find(run) {
            Ok(value) => Ok((name.clone(), value.clone())),
            Err(error) => Err(format!("failed to evaluate path [{path}]: {error}")),
        };
        let mut outputs: BTreeMap<_, _> = paths.iter().map(read).collect::<Result<_, _>>()?;
        // The API server would drop a null, and the status would never be as written.
        outputs.retain(|_, value| !value.is_null());
        Ok(outputs)
    }
}

impl Gate {
    fn check(&self, object: &Node) -> Result<(), NoOutput> {
        match self {
            Self::Matches(pairs) => pairs.iter().try_for_each(|(input, output)| check_match(object, input, output)),
            Self::Completion { succeeded, failed } => check_completion(object, succeeded, failed.as_ref()),
        }
    }
}

fn check_match(object: &Node, input: &JsonPath, output: &JsonPath) -> Result<(), NoOutput> {
    let find = |side, path: &JsonPath| {
        let missing = |error: PathError| NoOutput::NotMet(format!("could not find value on {side} [{path}]: {error}"));
        path.find(object).map_err(missing)
    };
    let (asked, reported) = (find("input", input)?, find("output", output)?);
    if asked == reported {
        return Ok(());
    }
    let (asked, reported) = (plain_text(asked), plain_text(reported));
    Err(NoOutput::NotMet(format!("input [{input}] and output [{output}] do not match: {asked} != {reported}")))
}

fn check_completion(
    object: &Node,
    (success_path, success): &(JsonPath, String),
    failed: Option<&(JsonPath, String)>,
) -> Result<(), NoOutput> {
    let observed = object.at(&["status", "observedGeneration"]).ok_or(NoOutput::NoGeneration)?;
    let generation = object.at(&["metadata", "generation"]).unwrap_or(&Node::Null);
    if observed != generation {
        let (observed, generation) = (plain_text(observed), plain_text(generation));
        let detail =
            format!("status.observedGeneration does not equal metadata.generation: {observed} != {generation}");
        return Err(NoOutput::NotMet(detail));
    }
    if let Some((path, failure)) = failed {
        let found = path.find_optional(object).map_err(|_| NoOutput::Unreadable { path: path.to_string() })?;
        if found.is_some_and(|value| is_spelled(value, failure)) {
            return Err(NoOutput::Failed(format!("deployment failure condition [{path}] was: {failure}")));
        }
    }
    let detail = match success_path.find(object).map(|value| (is_spelled(value, success), plain_text(value))) {
        Ok((true, _)) => return Ok(()),
        Ok((false, actual)) => {
            format!("deployment success condition [{success_path}] was: {actual}, expected: {success}")
        }
        Err(error) => format!("failed to evaluate succeededCondition.Key [{success_path}]: {error}"),
    };
    Err(NoOutput::NotMet(detail))
}
