//! Whether a baseline is of another cluster, told from what `verify` reads anyway.

use std::collections::BTreeSet;

use super::View;
use crate::sources::platform;
use crate::text::brief;

/// One add-on may be made anew by an upgrade, and be all of `kube-system` that a dump holds.
const ENOUGH_ADD_ONS: usize = 2;

/// The evidence that two views are of different clusters. Doubt gives none.
pub fn mismatch(before: &View<'_>, now: &View<'_>) -> Option<String> {
    if let Some((then, id)) = platform::cluster_id(before.store).zip(platform::cluster_id(now.store)) {
        return (then != id)
            .then(|| format!("its clusterID is {}, and this one's is {}", brief(then, 60), brief(id, 60)));
    }
    // Reinstalling operators renews their UIDs, but not those of the cluster's own add-ons as well.
    let is_renewed = uids(before, None).is_disjoint(&uids(now, None))
        && [before, now].iter().all(|view| uids(view, Some("kube-system")).len() >= ENOUGH_ADD_ONS);
    is_renewed.then(|| "none of its workloads has the UID of one here, not even in kube-system".to_owned())
}

fn uids<'a>(view: &View<'a>, namespace: Option<&str>) -> BTreeSet<&'a str> {
    let within = view.workloads.iter().filter(|((_, key), _)| namespace.is_none_or(|it| key.namespace == it));
    within.filter_map(|(_, workload)| workload.uid.as_deref()).collect()
}
