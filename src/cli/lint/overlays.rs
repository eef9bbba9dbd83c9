//! Whether overlays fit what they are laid over, as far as made-up inputs can tell. These are only warnings.

use std::collections::{BTreeMap, BTreeSet};

use overprint_ytt::{Action, Trace};

use crate::api::{GitRef, GitSource, Source, TemplateKind, Workload, WorkloadSpec};
use crate::offline::{Assumptions, Catalog, Location, Manifests, Preview, Problem, placeholder};
use crate::stamp::{Context, Inputs, Labels, Owner, RenderError, RenderOptions, Rendered, Template, merge_params};

/// `problems` holds the errors so far, which are not told again.
pub(super) fn run(manifests: &Manifests, catalog: &Catalog, options: RenderOptions, problems: &mut Vec<Problem>) {
    let assumptions = Assumptions { placeholders: true, ..Assumptions::default() };
    let options = RenderOptions { trace: true, ..options };
    let preview = Preview { catalog, manifests, assumptions: &assumptions, options: &options };
    let mut findings =
        Findings { manifests, matchers: BTreeMap::new(), misfits: BTreeMap::new(), fitting: BTreeSet::new() };
    let mut tried = BTreeSet::new();
    for subject in manifests.owners() {
        for step in preview.pass(subject).steps {
            if let (Some(template), Some(result)) =
                (&step.template, step.rendered.map(Ok).or(step.render_error.map(Err)))
            {
                tried.insert((template.kind(), template.name().to_owned()));
                findings.add(template, &result);
            }
        }
    }
    for template in catalog.templates().filter(|template| template.kind() != TemplateKind::Run) {
        if !tried.contains(&(template.kind(), template.name().to_owned())) {
            findings.add(&template, &template.render(&sample_context(&template), &options));
        }
    }
    let told: BTreeSet<_> =
        problems.iter().filter(|problem| problem.is_error()).map(|problem| problem.location.clone()).collect();
    let is_news = |location: &Location| !told.contains(location);
    for (location, message) in findings.misfits.iter().filter(|(location, _)| is_news(location)) {
        problems.push(Problem::warning("misfit", location.clone(), format!("with made-up inputs: {message}")));
    }
    for (location, layer) in findings.matchers {
        if !findings.fitting.contains(&location) {
            problems.push(Problem::warning("no-match", location, format!("{layer}: this overlay matches no document")));
        }
    }
}

struct Findings<'a> {
    manifests: &'a Manifests,
    /// The matchers of documents that were called, each with its layer and line.
    matchers: BTreeMap<Location, String>,
    /// Those that matched at least once.
    fitting: BTreeSet<Location>,
    misfits: BTreeMap<Location, String>,
}

impl Findings<'_> {
    fn add(&mut self, template: &Template, result: &Result<Rendered, RenderError>) {
        match result {
            Ok(rendered) => rendered.record.iter().for_each(|record| self.add_matchers(template, &record.trace)),
            Err(error) if error.is_mismatch() => {
                self.misfits.extend(self.manifests.locate_error(template, error).map(|at| (at, error.to_string())));
            }
            // Other failures are likely to come from what was made up.
            Err(_) => {}
        }
    }

    fn add_matchers(&mut self, template: &Template, trace: &Trace) {
        for search in trace.searches.iter().filter(|search| search.path.is_none()) {
            let pos = search.matcher.unwrap_or(search.pos);
            let Some(layer) = template.layer(pos.file) else { continue };
            let Some(location) = self.manifests.locate(template.definition(), &layer.origin, pos.line) else {
                continue;
            };
            let mut additions = trace.edits.iter().filter(|edit| edit.action == Action::Add && edit.path.is_empty());
            // An overlay may add its document where there is none.
            if search.accepted() > 0 || additions.any(|edit| edit.pos.file == pos.file) {
                self.fitting.insert(location.clone());
            }
            self.matchers.entry(location).or_insert_with(|| layer.describe(pos.line));
        }
    }
}

/// A platform's repository may hold no owner at all.
fn sample_context(template: &Template) -> Context {
    let text = |text: &str| Some(text.to_owned());
    let git = GitSource {
        url: text("https://example.com/sample.git"),
        ref_: Some(GitRef { branch: text("main"), ..GitRef::default() }),
    };
    let source = Some(Source { git: Some(git), ..Source::default() });
    let mut workload =
        Workload::new("sample", WorkloadSpec { source, image: text("sample"), ..WorkloadSpec::default() });
    workload.metadata.namespace = text("sample");
    workload.metadata.labels = Some([("sample".into(), "true".into())].into());
    let owner = Owner::from(&workload);
    let outputs =
        [TemplateKind::Source, TemplateKind::Image, TemplateKind::Config].map(|kind| placeholder("sample", kind));
    let named = outputs.iter().flatten().map(|output| (output.type_name().into(), output.clone())).collect();
    let inputs = Inputs { named, deployment: outputs[0].clone() };
    Context::for_step(&owner, merge_params(template, [], &owner), &inputs, Labels::new([]))
}
