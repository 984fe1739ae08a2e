//! What a new CRD does to one object.
//!
//! Nothing here needs the installed CRD, which a dump may list after its objects.
//! [`Effect::settled`] takes it into account afterwards.

use std::collections::BTreeMap;

use serde_json::Value;

use super::cel;
use super::definition::{Crd, Version};
use super::finding::{FindingType, Request};
use super::path::{Fault, Path, Step, Trail};
use super::schema::{Change, Validation, Validator, coerce, embedded_faults, list_faults};
use super::server::Server;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Effect {
    pub r#type: FindingType,
    pub path: Path,
    pub why: String,
    /// The version of the CRD in which the object shows it.
    pub version: String,
    pub refused: Vec<Request>,
    pub olm_refuses: bool,
    pub fix: Option<Fix>,
    pub basis: Basis,
}

/// A change to the stored object that loses nothing.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Fix {
    RemoveNull,
    /// The JSON of the default that the server would fill in.
    Set(String),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Basis {
    /// The object's own version.
    Own,
    /// Another version's schema, which matters if objects are stored in that version.
    Storage(String),
    /// `managedFields`, whose entries can outlive the client that made them.
    Manager,
    /// The installed CRD has the same effect, so the upgrade is not its cause.
    Standing,
}

/// An object under one version of the new CRD.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub crd: &'a Crd,
    pub version: &'a Version,
    pub server: Server,
}

impl Effect {
    pub fn new(r#type: FindingType, version: &str, path: Path, why: impl Into<String>) -> Self {
        let (why, version) = (why.into(), version.to_owned());
        Self { r#type, path, why, version, refused: Vec::new(), olm_refuses: false, fix: None, basis: Basis::Own }
    }

    /// The field, as all objects with this effect have it in common.
    pub fn place(&self, crd: &Crd) -> String {
        crd.version(&self.version)
            .map_or_else(|| self.path.to_string(), |version| version.schema.generalise(&self.path))
    }

    pub fn describe(&self, place: &str) -> String {
        match self.r#type {
            FindingType::VersionUnserved => format!("{} {}", self.version, self.why),
            FindingType::NotEvaluated => format!("{} {place}: {}", self.version, self.why),
            _ => format!("{} {place} {}", self.version, self.why),
        }
    }

    pub fn depends_on_server(&self) -> bool {
        !matches!(self.r#type, FindingType::FieldPruned | FindingType::VersionUnserved | FindingType::OlmPreflight)
    }

    /// What is left of the effect once the installed CRD is known.
    pub fn settled(&self, new: &Crd, old: Option<&Crd>) -> Option<Self> {
        let mut effect = self.clone();
        let is_storage = |crd: &Crd, name: &str| crd.storage().is_some_and(|storage| storage.name == name);
        let holds = match &self.basis {
            Basis::Own | Basis::Standing => true,
            Basis::Manager => old.is_none_or(|old| old.served(&self.version).is_some()),
            Basis::Storage(via) => {
                let plain = old.filter(|old| !old.has_webhook);
                let is_stored =
                    plain.is_none_or(|old| old.storage().is_none_or(|storage| old.keeps(storage, &self.path)));
                let is_certain = is_storage(new, via) || plain.is_some_and(|old| is_storage(old, via));
                // An object that was not written since the storage version changed is read by its old one.
                let may_linger = plain.is_some_and(|old| {
                    old.stored_versions.contains(via) && old.version(via).is_some_and(|was| old.keeps(was, &self.path))
                });
                if may_linger && !is_certain {
                    effect.r#type = FindingType::NotEvaluated;
                    effect.why = format!(
                        "it is pruned if the object is still stored in {via}; write every object again, then take \
                         {via} out of status.storedVersions"
                    );
                }
                is_stored && (is_certain || may_linger)
            }
        };
        let (Some(old), Some(was), Some(is)) =
            (old, old.and_then(|old| old.version(&self.version)), new.version(&self.version))
        else {
            return holds.then_some(effect);
        };
        let is_unchanged = |path: &Path| was.schema.at(path).is_some_and(|schema| Some(schema) == is.schema.at(path));
        match self.r#type {
            // The object has passed this very check under the installed CRD.
            FindingType::NotEvaluated if is_unchanged(&self.path) => return None,
            FindingType::UpdateRejected | FindingType::CreateRejected
                if was == is && old.preserves_unknown == new.preserves_unknown =>
            {
                effect.basis = Basis::Standing;
                effect.why.push_str(", as under the installed CRD");
            }
            _ => {}
        }
        effect.fix.take_if(|fix| matches!(fix, Fix::Set(_)) && !old.keeps(was, &self.path));
        holds.then_some(effect)
    }
}

impl Trial<'_> {
    fn effect(&self, r#type: FindingType, path: Path, why: impl Into<String>) -> Effect {
        Effect::new(r#type, &self.version.name, path, why)
    }

    fn validate(&self, object: &Value, ratchets: bool) -> Validation {
        Validator::new(self.server).run(&self.version.schema, object, ratchets, &Trail::Root)
    }

    pub fn effects(&self, stored: &Value) -> Vec<Effect> {
        let mut read = stored.clone();
        let changes = coerce(&self.version.schema, &mut read, self.server, !self.crd.preserves_unknown);
        let plain = self.validate(&read, false);
        let preflight = if changes.is_empty() { plain.faults.clone() } else { self.validate(stored, false).faults };

        let mut effects = Vec::new();
        for change in changes {
            effects.extend(match change {
                Change::Pruned(path) => Some(self.effect(FindingType::FieldPruned, path, "is not in the new schema")),
                Change::NullDropped(path) => {
                    let fate = if path.get(&read).is_some() { "replaces with the default" } else { "drops" };
                    Some(self.effect(FindingType::NullDropped, path, format!("is null, which the server {fate}")))
                }
                Change::Defaulted => None,
            });
        }
        effects.extend(self.lost_in_storage(stored, &read));
        effects.extend(self.rejections(&mut read, &plain));
        self.add_preflight(&mut effects, preflight, stored, &read);
        effects
    }

    /// For a version in which nobody writes the object. OLM reads it in every version all the same.
    pub fn preflight_effects(&self, stored: &Value) -> Vec<Effect> {
        let mut effects = Vec::new();
        self.add_preflight(&mut effects, self.validate(stored, false).faults, stored, stored);
        effects
    }

    /// Without a webhook an object is stored as it is, less what the storage version does not name.
    fn lost_in_storage(&self, stored: &Value, read: &Value) -> Vec<Effect> {
        let mut effects = Vec::new();
        let prunes = !self.crd.has_webhook && !self.crd.preserves_unknown;
        for other in self.crd.versions.iter().filter(|other| prunes && other.name != self.version.name) {
            for change in coerce(&other.schema, &mut read.clone(), self.server, true) {
                if let Change::Pruned(path) = change
                    && path.get(stored).is_some_and(|value| !value.is_null())
                {
                    let why = format!("is not in the new schema of {}, in which the object is stored", other.name);
                    let effect = self.effect(FindingType::FieldPruned, path, why);
                    effects.push(Effect { basis: Basis::Storage(other.name.clone()), ..effect });
                }
            }
        }
        effects
    }

    /// Sends the object, as it would be read, through each request.
    fn rejections(&self, read: &mut Value, plain: &Validation) -> Vec<Effect> {
        let (schema, server) = (&self.version.schema, self.server);
        let mut answers = Answers::default();
        let rules = |object: &Value, is_update| {
            if server.runs_rules() { cel::run(schema, object, is_update, server) } else { cel::Outcome::default() }
        };
        let update_rules = rules(read, true);

        let is_forgiving = server.ratchets() && !plain.faults.is_empty();
        let update = if is_forgiving { self.validate(read, true) } else { plain.clone() };
        answers.add(Request::Update, update, &update_rules, server.ratchets());
        answers.refuse(Request::Update, embedded_faults(schema, read).into_iter().chain(self.scale_faults(read)));

        if self.version.has_status {
            let validation = match read.get("status").zip(schema.properties.get("status")) {
                _ if !server.validates_status_alone() || plain.faults.is_empty() => plain.clone(),
                Some((status, schema)) => {
                    Validator::new(server).run(schema, status, server.ratchets_status(), &Trail::Root.key("status"))
                }
                None => Validation::default(),
            };
            answers.add(Request::StatusUpdate, validation, &update_rules, server.ratchets_status());
            answers.refuse(Request::StatusUpdate, self.scale_faults(read).filter(|fault| fault.path.is_in_status()));
        }

        // A create drops the status that only its subresource may write.
        let status =
            read.as_object_mut().filter(|_| self.version.has_status).and_then(|read| read.remove_entry("status"));
        let create = if status.is_some() { self.validate(read, false) } else { plain.clone() };
        answers.add(Request::Create, create, &rules(read, false), false);
        answers.refuse(Request::Create, embedded_faults(schema, read).into_iter().chain(self.scale_faults(read)));
        if server.checks_list_types() {
            answers.refuse(Request::Create, list_faults(schema, read));
        }
        read.as_object_mut().into_iter().for_each(|read| read.extend(status.clone()));

        let rejected = answers.refused.into_iter().map(|(fault, refused)| {
            let r#type =
                if refused == [Request::Create] { FindingType::CreateRejected } else { FindingType::UpdateRejected };
            Effect { refused, ..self.effect(r#type, fault.path, fault.why) }
        });
        let undecided = answers.undecided.into_iter();
        rejected.chain(undecided.map(|fault| self.effect(FindingType::NotEvaluated, fault.path, fault.why))).collect()
    }

    fn scale_faults(&self, object: &Value) -> impl Iterator<Item = Fault> {
        let is_count = |value: &Value| value.as_i64().is_some_and(|count| (0..=i32::MAX.into()).contains(&count));
        let faulty =
            self.version.replicas.iter().filter(move |path| path.get(object).is_some_and(|value| !is_count(value)));
        faulty.map(|path| Fault {
            path: path.clone(),
            why: "must be a count of replicas, for the scale subresource".into(),
        })
    }

    /// OLM validates the stored object as it is: no pruning, dropping of nulls, defaults or ratcheting.
    fn add_preflight(&self, effects: &mut Vec<Effect>, faults: Vec<Fault>, stored: &Value, read: &Value) {
        let mut unexplained: BTreeMap<&Path, (&str, bool)> =
            faults.iter().map(|fault| (&fault.path, (&*fault.why, true))).collect();
        for effect in effects.iter_mut() {
            if let Some((_, is_open)) = unexplained.get_mut(&effect.path) {
                *is_open = false;
                effect.olm_refuses = effect.r#type != FindingType::UpdateRejected;
                effect.fix = self.fix(&effect.path, stored, read);
            }
        }
        for (path, (why, _)) in unexplained.into_iter().filter(|(_, (_, is_open))| *is_open) {
            let effect = self.effect(FindingType::OlmPreflight, path.clone(), why);
            effects.push(Effect { olm_refuses: true, fix: self.fix(path, stored, read), ..effect });
        }
    }

    fn fix(&self, path: &Path, stored: &Value, read: &Value) -> Option<Fix> {
        let Some(Step::Key(key)) = path.0.last() else { return None };
        let is_required = self.version.schema.at(&path.parent()).is_some_and(|parent| parent.required.contains(key));
        match path.get(stored) {
            Some(Value::Null) if !is_required => Some(Fix::RemoveNull),
            Some(Value::Null) | None => {
                path.get(read).filter(|value| !value.is_null()).map(|value| Fix::Set(value.to_string()))
            }
            Some(_) => None,
        }
    }
}

/// The requests that each fault fails.
#[derive(Default)]
struct Answers {
    refused: BTreeMap<Fault, Vec<Request>>,
    undecided: std::collections::BTreeSet<Fault>,
}

impl Answers {
    fn refuse(&mut self, request: Request, faults: impl IntoIterator<Item = Fault>) {
        for fault in faults {
            let requests = self.refused.entry(fault).or_default();
            requests.push(request);
            requests.dedup();
        }
    }

    fn add(&mut self, request: Request, validation: Validation, rules: &cel::Outcome, ratchets: bool) {
        if !validation.stops_rules() {
            let standing = rules.failed.iter().filter(|failed| !(ratchets && failed.is_forgivable));
            self.refuse(request, standing.map(|failed| failed.fault.clone()));
            self.undecided.extend(rules.undecided.iter().cloned());
        }
        self.refuse(request, validation.faults);
        self.undecided.extend(validation.undecided);
    }
}
