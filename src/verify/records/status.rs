//! Reads a status in the shapes that operators write. Whatever is in doubt is not a failure.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::cause::readable;
use super::{is_default, words};
use crate::text::brief;

const FAILURE: &[&str] = &[
    "broken",
    "crash",
    "crashed",
    "degraded",
    "error",
    "errored",
    "errors",
    "fail",
    "failed",
    "failing",
    "failure",
    "fatal",
    "irreconcilable",
    "stalled",
    "unhealthy",
];
const NEGATION: &[&str] = &["no", "non", "not", "without", "0"];
/// Conditions that speak for the whole resource when they are False.
const SUMMARIES: &[&str] = &["ready", "available", "healthy", "reconciled", "synced"];
/// Reasons for not being ready that somebody chose.
const AT_REST: &[&str] = &[
    "completed",
    "deleted",
    "deleting",
    "disabled",
    "halted",
    "hibernated",
    "hibernating",
    "idle",
    "inactive",
    "paused",
    "removed",
    "shutdown",
    "stopped",
    "succeeded",
    "suspended",
    "terminating",
    "unmanaged",
    "zero",
];
const UNDER_WAY: &[&str] = &[
    "creating",
    "deploying",
    "initializing",
    "installing",
    "issuing",
    "pending",
    "progress",
    "progressing",
    "provisioning",
    "reconciling",
    "rolling",
    "scaling",
    "starting",
    "updating",
    "upgrading",
    "waiting",
];
/// A status with one of these is the record of a job that has ended.
const END_TIMES: &[&str] = &["completionTime", "completionTimestamp", "failureTime", "finishedAt"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Health {
    #[default]
    Unstated,
    NotUnderstood,
    Fine,
    /// Not ready, and says that it is on its way.
    UnderWay,
    Failing,
    /// A backup, a pipeline run or the like that ended badly. Healthy clusters keep plenty.
    FailedRun,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Status {
    pub health: Health,
    /// The condition or phase behind a health other than `Fine`.
    #[serde(skip_serializing_if = "is_default")]
    pub says: String,
    #[serde(skip_serializing_if = "is_default")]
    pub since: Option<Timestamp>,
    #[serde(skip_serializing_if = "is_default")]
    pub observed_generation: Option<i64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Condition {
    pub r#type: String,
    /// `None` for Unknown.
    pub status: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub reason: String,
    #[serde(skip_serializing_if = "is_default")]
    pub message: String,
    #[serde(skip_serializing_if = "is_default")]
    pub since: Option<Timestamp>,
    #[serde(skip)]
    observed_generation: Option<i64>,
    /// Knative and Cluster API mark a condition that is no trouble with `severity: Info`.
    #[serde(skip)]
    is_informative: bool,
}

impl Condition {
    /// A list, one condition alone, or a map from type to a condition or to its status. Where
    /// a list is a history and repeats a type, the latest counts.
    pub fn all(conditions: &Value) -> Vec<Self> {
        let found: Vec<Self> = match conditions {
            Value::Array(list) => list.iter().filter_map(|it| Self::read(None, it)).collect(),
            Value::Object(one) if one.get("type").is_some_and(Value::is_string) => {
                Self::read(None, conditions).into_iter().collect()
            }
            Value::Object(map) => map.iter().filter_map(|(name, it)| Self::read(Some(name), it)).collect(),
            _ => Vec::new(),
        };
        let mut latest: BTreeMap<String, Self> = BTreeMap::new();
        for condition in found {
            if latest.get(&condition.r#type).is_none_or(|known| known.since <= condition.since) {
                latest.insert(condition.r#type.clone(), condition);
            }
        }
        latest.into_values().collect()
    }

    fn read(name: Option<&str>, value: &Value) -> Option<Self> {
        let status = match if value.is_object() { &value["status"] } else { value } {
            Value::Bool(status) => Some(*status),
            Value::String(status) if status.eq_ignore_ascii_case("unknown") => None,
            Value::String(status) => Some(status.to_ascii_lowercase().parse().ok()?),
            _ => return None,
        };
        Some(Self {
            r#type: brief(value["type"].as_str().or(name)?, 100),
            status,
            reason: brief(value["reason"].as_str().unwrap_or_default(), 100),
            message: readable(value["message"].as_str().unwrap_or_default()),
            since: time(&value["lastTransitionTime"]).or_else(|| time(&value["lastUpdateTime"])),
            observed_generation: number(&value["observedGeneration"]),
            is_informative: value["severity"] == "Info",
        })
    }

    pub fn is(&self, r#type: &str, status: bool) -> bool {
        self.r#type == r#type && self.status == Some(status)
    }

    /// The message, or failing that the reason.
    pub fn cause(&self) -> &str {
        if self.message.is_empty() { &self.reason } else { &self.message }
    }

    fn health(&self, all: &[Self]) -> Health {
        let (name, reason) = (words(&self.r#type), words(&self.reason));
        let name: Vec<&str> = name.iter().map(String::as_str).collect();
        let is_unready = match name[..] {
            [summary] => SUMMARIES.contains(&summary) && self.status == Some(false),
            ["not", summary] => SUMMARIES.contains(&summary) && self.status == Some(true),
            _ => false,
        };
        // Only the ends count: FailureDomainsReady and ErrorReportingEnabled are good news.
        let names_failure = (name.first() == Some(&"failed") || name.last().is_some_and(|last| FAILURE.contains(last)))
            && reports_failure(&words(&self.r#type));
        if self.is_informative {
            Health::Fine
        } else if names_failure && self.status == Some(true) && !(name.len() == 1 && self.is_overtaken(all)) {
            Health::Failing
        } else if !is_unready {
            Health::Fine
        } else if reports_failure(&reason) {
            Health::Failing
        } else if has_any(&reason, AT_REST) || all.iter().any(Self::says_at_rest) {
            Health::Fine
        } else if has_any(&reason, UNDER_WAY) {
            Health::UnderWay
        } else {
            Health::Failing
        }
    }

    /// Some operators add a condition for each outcome and never clear the last. Degraded is
    /// different: it stands beside Ready.
    fn is_overtaken(&self, all: &[Self]) -> bool {
        let is_success =
            |it: &&Self| ["Ready", "Completed", "Succeeded", "Successful"].iter().any(|ok| it.is(ok, true));
        self.r#type != "Degraded"
            && self.since.is_some()
            && all.iter().filter(is_success).any(|success| success.since > self.since)
    }

    fn says_at_rest(&self) -> bool {
        ["Paused", "Suspended", "Stopped", "Hibernated", "Disabled"].iter().any(|name| self.is(name, true))
    }

    fn spelt(&self) -> String {
        let status = if self.status == Some(true) { "True" } else { "False" };
        format!("{}={status}{}", self.r#type, explained(&self.reason, &self.message))
    }
}

impl Status {
    pub fn read(status: &Value) -> Self {
        let listed = if status["conditions"].is_null() { &status["condition"] } else { &status["conditions"] };
        let conditions = Condition::all(listed);
        let phases = phases(status);
        let at_rest = phases.iter().any(|(_, phase)| has_any(&words(phase), AT_REST));
        let first = |health: Health| {
            let counts = |it: &&Condition| it.health(&conditions) == health && !(at_rest && it.status == Some(false));
            conditions.iter().filter(counts).max_by_key(|it| !it.message.is_empty())
        };
        let has_ended = END_TIMES.iter().any(|field| time(&status[field]).is_some());
        let failing = if has_ended { Health::FailedRun } else { Health::Failing };
        let observed_generation = number(&status["observedGeneration"]);
        let of = |health: Health, condition: &Condition| Self {
            health,
            says: condition.spelt(),
            since: condition.since,
            observed_generation: condition.observed_generation.or(observed_generation),
        };

        if let Some(condition) = first(Health::Failing) {
            return of(failing, condition);
        }
        if let Some((field, phase)) = phases.iter().find(|(field, phase)| is_failed(field, phase)) {
            let [reason, message] = ["reason", "message"].map(|field| readable(status[field].as_str().unwrap_or("")));
            let says = format!("{field} {}{}", brief(phase, 100), explained(&reason, &message));
            return Self { health: failing, says, since: None, observed_generation };
        }
        if let Some(condition) = first(Health::UnderWay) {
            return of(Health::UnderWay, condition);
        }
        let is_blank = |value: &Value| value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty);
        let health = if !conditions.is_empty() || !phases.is_empty() {
            Health::Fine
        } else if is_blank(status) || status.as_object().is_some_and(|fields| fields.values().all(is_blank)) {
            Health::Unstated
        } else {
            Health::NotUnderstood
        };
        Self { health, ..Self::default() }
    }
}

/// The one-word summaries that a status has, each with its field's name.
fn phases(status: &Value) -> Vec<(&'static str, &str)> {
    let fields = ["phase", "state", "status", "printableStatus", "health"].map(|field| (field, &status[field]));
    let others = [("health", &status["health"]["status"]), ("status", status)];
    let found = fields.into_iter().chain(others).filter_map(|(field, value)| Some((field, value.as_str()?)));
    found.filter(|(_, phase)| !phase.is_empty()).collect()
}

/// In a sentence, a word such as "error" may mean anything, unless it comes first.
fn is_failed(field: &str, phase: &str) -> bool {
    let words = words(phase);
    let telling = if words.len() <= 4 { &words[..] } else { &words[..2] };
    reports_failure(telling) || (field == "health" && words == ["red"])
}

/// "NoError" and "FailingOver" do not.
fn reports_failure(words: &[String]) -> bool {
    has_any(words, FAILURE) && !has_any(words, NEGATION) && !has_any(words, &["over"])
}

fn has_any(words: &[String], wanted: &[&str]) -> bool {
    words.iter().any(|word| wanted.contains(&word.as_str()))
}

fn explained(reason: &str, message: &str) -> String {
    match (reason, message) {
        ("", "") => String::new(),
        (one, "") | ("", one) => format!(" ({one})"),
        _ => format!(" ({reason}: {message})"),
    }
}

/// Zero is what an operator writes that never sets the field.
fn number(value: &Value) -> Option<i64> {
    value.as_i64().or_else(|| value.as_str()?.parse().ok()).filter(|&number| number > 0)
}

/// RFC 3339, seconds since 1970, or what Go's and Java's default formats give. Without a zone it is UTC.
pub fn time(value: &Value) -> Option<Timestamp> {
    let time = match number(value) {
        Some(seconds) => Timestamp::from_second(seconds).ok()?,
        None => {
            let mut parts = value.as_str()?.split(' ');
            let (date, clock) = (parts.next()?, parts.next());
            let offset = parts.next().filter(|offset| offset.starts_with(['+', '-'])).unwrap_or_default();
            let joined = clock.map_or_else(|| date.to_owned(), |clock| format!("{date}T{clock}{offset}"));
            let joined = joined.trim_end_matches("GMT").trim_end_matches("UTC");
            joined.parse().ok().or_else(|| TimeZone::UTC.to_timestamp(joined.parse::<DateTime>().ok()?).ok())?
        }
    };
    // Go's zero time means "not set".
    (time > Timestamp::UNIX_EPOCH).then_some(time)
}

#[cfg(test)]
mod tests;
