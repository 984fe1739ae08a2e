//! `crd-check`: what new CRDs would do to stored objects.

mod dump;
mod live;
mod render;

use std::path::PathBuf;

use clap::Args;

use super::args::{ClusterArgs, FromArgs};
use super::output::OutputArgs;
use crate::crd::{CRDS, Crd, Operator, Server, Upgrade};
use crate::files;
use crate::gate::version::Release;
use crate::object::Object;
use crate::report::Outcome;
use crate::sources::olm_v0::CSVS;

const EXAMPLES: &str = "\
Exit codes: 0 safe, 1 blocked, 2 bad usage or an unreadable file, 3 unknown.

Examples:
  upgrade-gate crd-check bundle/
  helm template db ./chart --include-crds | upgrade-gate crd-check -
  upgrade-gate crd-check crds.yaml --from dump.yaml --kube-version 1.33 -o json";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct CrdCheck {
    /// The new CRDs: files, a bundle's directory, a .tar.gz, or - (stdin)
    #[arg(value_name = "NEW", required = true)]
    new: Vec<PathBuf>,

    /// The Kubernetes or OpenShift version whose behaviour to predict [default: the cluster's]
    #[arg(long, value_name = "VERSION", value_parser = server, alias = "current")]
    kube_version: Option<Server>,

    /// Where the operator is upgraded, if several installations share the CRDs
    #[arg(long, value_name = "NAMESPACE")]
    operator_namespace: Option<String>,

    #[command(flatten)]
    cluster: ClusterArgs,

    #[command(flatten)]
    from: FromArgs,

    /// Take it that a CRD or a kind of object that the files lack is not in the cluster either
    #[arg(long, requires = "from", help_heading = "Files")]
    complete: bool,

    #[command(flatten)]
    output: OutputArgs,
}

fn server(text: &str) -> Result<Server, String> {
    let minor = text.parse::<Release>()?.minor.kubernetes().and_then(|minor| u32::try_from(minor.minor).ok());
    minor.map(Server).ok_or_else(|| format!("{text:?} names no version of Kubernetes"))
}

/// What is kept of the objects that are not judged.
enum Part {
    Crd(Crd),
    Operator(Operator),
    Version(Server),
}

impl Part {
    fn read(object: &Object<'_>) -> Result<Option<Self>, String> {
        if CRDS.holds(object) {
            return Crd::parse(object).map(|crd| Some(Self::Crd(crd)));
        }
        Ok(CSVS.holds(object).then(|| Operator::read(object)).flatten().map(Self::Operator))
    }
}

impl CrdCheck {
    pub async fn run(self) -> anyhow::Result<Outcome> {
        let stdins = self.new.iter().chain(&self.from.from).filter(|path| *path == "-").count();
        anyhow::ensure!(stdins < 2, "stdin can be read only once; give the other input as a file");
        let upgrade = self.upgrade()?;
        let seen = if self.from.from.is_empty() {
            live::read(self.cluster.connect().await?, &upgrade, self.kube_version).await
        } else {
            dump::read(&self.from.from, &upgrade, self.kube_version, self.complete)?
        };
        let mut report = upgrade.report(seen);
        report.findings.iter_mut().for_each(|assessment| assessment.destination = self.cluster.destination());
        self.output.output.print(&report, || render::page(&report))?;
        Ok(report.verdict.outcome())
    }

    fn upgrade(&self) -> Result<Upgrade, files::Error> {
        let keep = |object: &Object<'_>, kept: &mut Vec<Part>| Part::read(object).map(|part| kept.extend(part));
        let (mut crds, mut operators) = (Vec::new(), Vec::new());
        for part in files::objects(&self.new, Some(&[&CRDS.plural]), keep)?.kept {
            match part {
                Part::Crd(crd) => crds.push(crd),
                Part::Operator(operator) => operators.push(operator),
                Part::Version(_) => {}
            }
        }
        Upgrade::new(crds, operators, self.operator_namespace.clone())
            .map_err(|message| files::Error::new(files::places(&self.new), message))
    }
}
