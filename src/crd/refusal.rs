//! Whether the server takes the new CRD in place of the installed one.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::cel;
use super::definition::{Crd, Version};
use super::schema::formats::fixed;
use super::schema::{Review, formats, review};
use super::server::Server;
use super::settings::Flaw;

/// A field of the CRD, and what is wrong with it.
#[derive(Debug)]
pub struct Objection {
    pub field: String,
    pub why: String,
    pub remedy: &'static str,
}

#[derive(Debug, Default)]
pub struct Answer {
    pub refused: Vec<Objection>,
    pub undecided: Vec<Objection>,
}

const CORRECT: &str = "Ask the operator's authors for a CRD that this server accepts.";
const RECREATE: &str = "Only deleting the CRD can change this, and that deletes its objects: back them up first, \
                        and follow the operator's migration guide.";
const MIGRATE: &str = "Upgrade first to a release that has both versions, write every object again so that it is \
                       stored in the new one, then take the old one out of status.storedVersions.";
const DRY_RUN: &str = "Ask the server itself, with `kubectl apply --server-side --dry-run=server`.";

impl Answer {
    fn refuse_if(&mut self, is_wrong: bool, field: &str, why: &str, remedy: &'static str) {
        if is_wrong {
            self.refused.push(Objection { field: field.to_owned(), why: why.to_owned(), remedy });
        }
    }
}

pub fn answer(new: &Crd, old: Option<&Crd>, server: Server) -> Answer {
    let mut answer = Answer::default();
    let is_served = if new.is_beta { server.serves_v1beta1_crds() } else { server.serves_v1_crds() };
    answer.refuse_if(!is_served, "apiVersion", &format!("is not served by Kubernetes {server}"), CORRECT);
    shape(new, old, &mut answer);
    // Only a check that came later than the installed CRD can find a flaw in it, and those let it stay.
    let kept: HashSet<&Flaw> = old.iter().flat_map(|old| &old.flaws).collect();
    for flaw in new.flaws.iter().filter(|flaw| is_served && flaw.since <= server && !kept.contains(flaw)) {
        answer.refuse_if(old.is_some() || !flaw.is_for_updates, &flaw.field, flaw.why, CORRECT);
    }
    if let Some(old) = old {
        for (field, was, is) in [("spec.scope", &old.scope, &new.scope), ("spec.names.kind", &old.kind, &new.kind)] {
            answer.refuse_if(was != is, field, &format!("cannot change from {was} to {is}"), RECREATE);
        }
        for (index, stored) in old.stored_versions.iter().enumerate() {
            let why = format!("says that objects may be stored in {stored}, which the new CRD no longer has");
            answer.refuse_if(new.version(stored).is_none(), &format!("status.storedVersions[{index}]"), &why, MIGRATE);
        }
    }
    schemas(new, old, server, &mut answer);
    answer
}

fn shape(new: &Crd, old: Option<&Crd>, answer: &mut Answer) {
    let mut refuse_if = |is_wrong: bool, field: &str, why: &str| answer.refuse_if(is_wrong, field, why, CORRECT);
    let name = format!("{}.{}", new.plural, new.group);
    refuse_if(new.name != name, "metadata.name", &format!("must be {name}, as spec.names.plural and spec.group say"));
    refuse_if(
        !formats::is_long_name(&new.group) || !new.group.contains('.'),
        "spec.group",
        "must be a domain with a dot",
    );
    refuse_if(!matches!(&*new.scope, "Cluster" | "Namespaced"), "spec.scope", "must be Cluster or Namespaced");
    let is_reserved = [".k8s.io", ".kubernetes.io"].iter().any(|domain| format!(".{}", new.group).ends_with(domain));
    let needs_approval = is_reserved && !new.is_beta && old.is_none_or(|old| old.is_approved != new.is_approved);
    let why = "must have a URL or \"unapproved\" in api-approved.kubernetes.io, in one of Kubernetes' own groups";
    refuse_if(needs_approval && new.is_approved != Some(true), "metadata.annotations", why);

    let storages = new.versions.iter().filter(|version| version.storage).count();
    refuse_if(storages != 1, "spec.versions", "must have exactly one storage version");
    let names: HashSet<&str> = new.versions.iter().map(|version| &*version.name).collect();
    refuse_if(names.len() < new.versions.len(), "spec.versions", "must not name a version twice");
    let needs_schemas = !new.is_beta && old.is_none_or(|old| old.versions.iter().all(|version| version.has_schema));
    for (index, version) in new.versions.iter().enumerate() {
        let field = |name: &str| format!("spec.versions[{index}].{name}");
        refuse_if(!formats::is_rfc1035_label(&version.name), &field("name"), "must be a DNS label");
        let needs_schema = needs_schemas || (version.served && !new.preserves_unknown);
        refuse_if(needs_schema && !version.has_schema, &field("schema.openAPIV3Schema"), "is required");
    }

    let field = "spec.preserveUnknownFields";
    let may_preserve = new.is_beta || old.is_some_and(|old| old.preserves_unknown);
    refuse_if(
        new.preserves_unknown && !may_preserve,
        field,
        "cannot be turned on; use x-kubernetes-preserve-unknown-fields",
    );
    refuse_if(new.preserves_unknown && new.has_webhook, field, "must be false with a conversion webhook");
    let has_defaults = || new.versions.iter().any(|version| version.schema.has_defaults());
    refuse_if(new.preserves_unknown && has_defaults(), field, "must be false where the schema has defaults");
}

/// The server lets a CRD keep a flaw that it already has, so only new ones count.
fn schemas(new: &Crd, old: Option<&Crd>, server: Server, answer: &mut Answer) {
    let review = |crd: &Crd, version: &Version| -> Review {
        review(&version.schema, server, !crd.preserves_unknown, version.has_status)
    };
    // It knows a rule by its text, which a flaw's words quote, and not by its place in the list.
    let unplaced =
        |(at, why): &(String, String)| (fixed!(r"validations\[[0-9]+\]").replace(at, "").into_owned(), why.clone());
    let known: LazyCell<HashSet<(String, String)>, _> = LazyCell::new(|| {
        let reviews = old.into_iter().flat_map(|old| old.versions.iter().map(|version| review(old, version)));
        reviews.flat_map(|review| review.refused.into_iter().chain(review.undecided)).map(|it| unplaced(&it)).collect()
    });
    let is_new = |flaw: &(String, String)| !known.contains(&unplaced(flaw));
    for (index, version) in new.versions.iter().enumerate().filter(|(_, version)| version.has_schema) {
        let objection = |(at, why), remedy| Objection {
            field: format!("spec.versions[{index}].schema.openAPIV3Schema{at}"),
            why,
            remedy,
        };
        let Review { refused, undecided } = review(new, version);
        let (added, kept): (Vec<_>, Vec<_>) = refused.into_iter().partition(is_new);
        // Only an unchanged schema may keep a costly rule. But the server took this one once, and
        // either its estimate has risen since or ours is too high.
        let is_changed = old.and_then(|old| old.version(&version.name)).is_none_or(|it| it.schema != version.schema);
        let costly = kept.into_iter().filter(|(_, why)| is_changed && why.contains(cel::TOO_COSTLY));
        let costly =
            costly.map(|(at, why)| (at, format!("{why}; the installed CRD has it too, so the server may not agree")));
        answer.refused.extend(added.into_iter().map(|flaw| objection(flaw, CORRECT)));
        answer
            .undecided
            .extend(undecided.into_iter().filter(is_new).chain(costly).map(|flaw| objection(flaw, DRY_RUN)));
    }
}
