//! `override`: sets or clears the annotation that opens the published condition.

use std::time::Duration;

use clap::Args;
use indicatif::ProgressBar;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::args::{ClusterArgs, duration};
use super::output::Format;
use super::page::Page;
use crate::cluster::{self, Cluster, Write};
use crate::controller::Gating;
use crate::gate::emergency::{ANNOTATION, Override};
use crate::gate::version::{Minor, Platform, Release};
use crate::read;
use crate::report::Outcome;
use crate::sources::{SOURCES, Selection, condition};

const LONGEST: Duration = Duration::from_secs(30 * 24 * 3600);
/// The controller answers at once, or at worst when its grace period ends.
const CONFIRMATION: Duration = Duration::from_secs(15);

const EXAMPLES: &str = "\
The verdict itself does not change: check still reports it, and OLM still enforces its own ceilings.
Exit codes: 0 done, 2 bad usage, 3 the cluster could not be reached or the controller did not respond.

Examples:
  upgrade-gate override --to 4.19 --for 4h --reason 'Security fix, change 1234'
  upgrade-gate override --clear";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Emergency {
    /// The one minor to open the gate for
    #[arg(long, value_name = "VERSION", required_unless_present = "clear")]
    to: Option<Release>,

    /// How long it stays open, 30d at most
    #[arg(long = "for", value_name = "DURATION", value_parser = duration, required_unless_present = "clear")]
    span: Option<Duration>,

    /// Why; it shows in the condition and in Events
    #[arg(long, value_name = "TEXT", required_unless_present = "clear")]
    reason: Option<String>,

    /// End the override now
    #[arg(long, conflicts_with_all = ["to", "span", "reason"])]
    clear: bool,

    #[command(flatten)]
    cluster: ClusterArgs,
}

impl Emergency {
    pub async fn run(self) -> anyhow::Result<Outcome> {
        let wanted = match (self.to, self.span, self.reason) {
            (Some(to), Some(span), Some(reason)) => {
                anyhow::ensure!(
                    span <= LONGEST,
                    "--for is at most 30d; what must last longer is a waiver in the policy"
                );
                anyhow::ensure!(
                    !reason.trim().is_empty() && reason.len() <= 1024,
                    "--reason must say why, in at most 1024 bytes"
                );
                let until = Timestamp::from_second(Timestamp::now().checked_add(span)?.as_second())?;
                Some(Override { to: to.minor, until, reason })
            }
            _ => None,
        };
        let result = match self.cluster.connect().await? {
            Ok(cluster) => apply(&cluster, wanted.as_ref(), self.cluster.timeout).await,
            Err(error) => Err(error.into()),
        };
        match result {
            Err(error) if error.is::<cluster::Error>() => {
                super::complain(&error.to_string());
                Ok(Outcome::Unknown)
            }
            result => result,
        }
    }
}

async fn apply(cluster: &Cluster, wanted: Option<&Override>, timeout: Duration) -> anyhow::Result<Outcome> {
    let chosen = choose(cluster, wanted).await?;
    let annotation = wanted.map(serde_json::to_string).transpose()?;
    let patch = json!({"metadata": {"annotations": {ANNOTATION: annotation}}});
    for gating in &chosen {
        cluster.write(Write::Merge, gating.resource(), &gating.key(), &patch).await?;
    }

    let deadline = tokio::time::Instant::now() + CONFIRMATION.min(timeout);
    let (mut rows, mut is_confirmed) = (Vec::new(), true);
    for gating in chosen {
        let condition = loop {
            let object = cluster.get_value(gating.resource(), &gating.key()).await?.unwrap_or_default();
            let condition = condition(&object["status"]["conditions"], "Upgradeable").clone();
            if shows(&condition, wanted) || tokio::time::Instant::now() > deadline {
                break condition;
            }
            tokio::time::sleep(Duration::from_millis(200)).await;
        };
        is_confirmed &= shows(&condition, wanted);
        let field = |name: &str| condition[name].as_str().unwrap_or_default().to_owned();
        rows.push(vec![format!("{} {}", gating.resource().kind, gating.key()), field("status"), field("reason")]);
    }

    let outcome = Outcome::of(false, !is_confirmed);
    let mut page = Page::default();
    page.verdict(
        outcome,
        match wanted {
            _ if !is_confirmed => {
                "Unknown: the annotation is written, but the controller has not responded.".to_owned()
            }
            Some(it) => format!("Overridden: the gate is open for {} until {}.", it.to.named(), it.until),
            None => "Cleared: no override is in force.".to_owned(),
        },
    );
    page.table(&["Object", "Upgradeable", "Reason"], rows);
    if !is_confirmed {
        page.paragraph("If the controller is down, see \"A dead gate\" in docs/operations.md.");
    }
    Format::Text.print(&(), || page)?;
    Ok(outcome)
}

fn shows(condition: &Value, wanted: Option<&Override>) -> bool {
    let message = condition["message"].as_str().unwrap_or_default();
    match wanted {
        Some(it) => {
            condition["reason"] == "ReportOnly"
                || (condition["reason"] == "Overridden" && message.contains(&it.until.to_string()))
        }
        None => condition["reason"] != "Overridden",
    }
}

/// The gating objects that judge the wanted minor, or may for all that can be read.
async fn choose(cluster: &Cluster, wanted: Option<&Override>) -> anyhow::Result<Vec<Gating>> {
    let (mut chosen, mut others) = (Vec::new(), Vec::new());
    for gating in Gating::ALL {
        if !cluster.serves(gating.resource()).await? {
            continue;
        }
        let Some(object) = cluster.get_value(gating.resource(), &gating.key()).await? else { continue };
        let target = match gating {
            _ if wanted.is_none() => None,
            Gating::UpgradeGate => object["status"]["target"].as_str().and_then(|target| target.parse().ok()),
            Gating::ClusterOperator => next_minor(cluster).await,
        };
        match wanted.zip(target) {
            Some((it, target)) if !it.is_for(target) => {
                others.push(format!("the {} judges {}", gating.resource().kind, target.named()))
            }
            _ => chosen.push(gating),
        }
    }
    anyhow::ensure!(
        !chosen.is_empty() || others.is_empty(),
        "that override would open nothing: {}",
        others.join(", and ")
    );
    anyhow::ensure!(
        !chosen.is_empty(),
        "this cluster has neither the ClusterOperator upgrade-gate nor the UpgradeGate cluster, so no gate is closed"
    );
    Ok(chosen)
}

async fn next_minor(cluster: &Cluster) -> Option<Minor> {
    let skipped = SOURCES.iter().map(|source| source.id().to_owned()).collect();
    let selection = Selection { skipped, without_policy: true, ..Selection::default() };
    let inventory =
        read::live::read(cluster, &selection, &[], &ProgressBar::hidden()).await.inventory(&selection, None);
    Some(inventory.cluster?.desired.minor.next()).filter(|minor| minor.platform() == Platform::OpenShift)
}
