//! What a step has been given by the steps before it, and what it still waits for.

use overprint_yaml::Node;

use super::Failure;
use super::step::Report;
use crate::api::{OwnerKind, Step, TemplateKind, reason};
use crate::stamp::blueprint::Blueprint;
use crate::stamp::context::Inputs;
use crate::stamp::outputs::Output;

#[derive(Default)]
pub(super) struct Supply {
    pub inputs: Inputs,
    /// The inputs, with made-up values for those that are awaited.
    pub as_if_complete: Inputs,
    /// The steps that may yet give an input.
    pub awaited: Vec<String>,
    /// Whether the template of one of those has failed.
    pub is_broken: bool,
}

impl Supply {
    pub fn new(step: &Step, earlier: &[Report<'_>]) -> Self {
        let made_up = || Node::from("awaited");
        let source = Output::Source { url: made_up(), revision: made_up() };
        let (image, config) = (Output::Image(made_up()), Output::Config(made_up()));
        let mut supply = Self::default();
        let provider = |name: &str| earlier.iter().rfind(|report| report.step.name == name);
        for (inputs, stand_in) in [(&step.sources, &source), (&step.images, &image), (&step.configs, &config)] {
            for input in inputs {
                supply.receive(Some(&input.name), provider(&input.resource), stand_in);
            }
        }
        if let Some(input) = &step.deployment {
            supply.receive(None, provider(&input.resource), &source);
        }
        supply
    }

    /// The deployment is the input with no name. `stand_in` has the type that the input takes.
    fn receive(&mut self, name: Option<&str>, provider: Option<&Report<'_>>, stand_in: &Output) {
        let Some(provider) = provider else { return };
        let add = |inputs: &mut Inputs, output: &Output| match name {
            Some(name) => inputs.named.push((name.into(), output.clone())),
            None => inputs.deployment = Some(output.clone()),
        };
        match &provider.outcome.output {
            Some(output) if output.type_name() == stand_in.type_name() => {
                add(&mut self.inputs, output);
                add(&mut self.as_if_complete, output);
            }
            None if !provider.outcome.submitted.is_true() => {
                add(&mut self.as_if_complete, stand_in);
                self.is_broken |= provider.is_broken;
                if !self.awaited.contains(&provider.step.name) {
                    self.awaited.push(provider.step.name.clone());
                }
            }
            // The step is done, and has no output of this type to give.
            _ => {}
        }
    }

    pub fn waiting(&self, step: &Step) -> Failure {
        let message = format!("resource [{}] is waiting for the output of [{}]", step.name, self.awaited.join(", "));
        Failure::waiting(reason::WAITING_FOR_INPUTS, message)
    }

    /// The input of this name, and of the type that the step's kind of template gives.
    pub fn pass_through(&self, input: &str, step: &Step, blueprint: &Blueprint) -> Result<Output, Failure> {
        let type_name = match step.template_ref.kind {
            TemplateKind::Image => "image",
            TemplateKind::Config => "config",
            _ => "source",
        };
        let available = self.inputs.named.iter().filter(|(_, output)| output.type_name() == type_name);
        if let Some((_, output)) = available.clone().rfind(|(name, _)| name == input) {
            return Ok(output.clone());
        }
        Err(if !self.awaited.is_empty() {
            self.waiting(step)
        } else if blueprint.owner_kind() == OwnerKind::Workload {
            let names: Vec<_> = available.map(|(name, _)| name.as_str()).collect();
            Failure::new(reason::PASS_THROUGH, format!("unable to find passthrough [{input}] in [{}]", names.join(" ")))
        } else {
            let (place, cause) = (blueprint.place_of(step), format!("input [{input}] not found in {type_name}s"));
            let message = format!("unable to retrieve outputs from pass through [{input}] {place}: {cause}");
            Failure::new(reason::UNKNOWN_ERROR, message)
        })
    }
}
