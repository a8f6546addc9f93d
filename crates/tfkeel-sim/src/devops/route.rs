//! Route tables, from which both dispatch and the answer to `OPTIONS` derive.

use super::context::Context;
use crate::call::Call;
use crate::reply::{Answer, Refusal, ensure};

/// The newest version of the REST API that is served.
pub(super) const NEWEST_VERSION: (u32, u32) = (7, 1);

pub(super) type Handler = fn(&mut Context) -> Answer;

/// One REST resource. Microsoft's clients know it by `id`, and ask the server for its `template`.
pub(super) struct Location {
    pub id: &'static str,
    pub area: &'static str,
    pub resource: &'static str,
    pub template: &'static str,
    pub release: Release,
    pub routes: &'static [Route],
}

/// Whether a resource is out of preview, with the highest `N` in its `-preview.N`.
#[derive(Clone, Copy)]
pub(super) enum Release {
    Released(u32),
    Preview(u32),
}

impl Release {
    pub fn revision(self) -> u32 {
        let (Self::Released(revision) | Self::Preview(revision)) = self;
        revision
    }
}

/// A method and a path after `_apis`, such as `GET git/repositories/{}`, and where it is served.
///
/// A last `{*}` stands for the rest of the path, which may be empty.
pub(super) enum Route {
    Organization(&'static str, Handler),
    Project(&'static str, Handler),
    Either(&'static str, Handler),
}

/// The handler of a request, and the segments that its route's `{}` stand for.
pub(super) fn find(call: &Call, in_project: bool, path: &[String]) -> Result<(Handler, Vec<String>), Refusal> {
    let mut refusal = no_such_route(call);
    for location in super::locations() {
        for route in location.routes {
            let (pattern, handler, in_scope) = match route {
                Route::Organization(pattern, handler) => (pattern, handler, !in_project),
                Route::Project(pattern, handler) => (pattern, handler, in_project),
                Route::Either(pattern, handler) => (pattern, handler, true),
            };
            let (method, pattern) = pattern.split_once(' ').unwrap_or_default();
            let Some(arguments) = capture(pattern, path) else { continue };
            if in_scope && call.method == method {
                check_version(call, location.release)?;
                return Ok((*handler, arguments));
            }
            let message = format!("The resource does not take {} here.", call.method);
            refusal = Refusal::new(405, "VssMethodNotAllowedException", message);
        }
    }
    Err(refusal)
}

pub(super) fn no_such_route(call: &Call) -> Refusal {
    Refusal::new(404, "VssResourceNotFoundException", format!("The simulator has no route for {}.", call.path))
}

fn capture(pattern: &str, path: &[String]) -> Option<Vec<String>> {
    if let Some(start) = pattern.strip_suffix("/{*}") {
        let (first, rest) = path.split_at_checked(start.split('/').count())?;
        return Some(capture(start, first)?.into_iter().chain([rest.join("/")]).collect());
    }
    let pairs = || pattern.split('/').zip(path);
    let fits = pattern.split('/').count() == path.len()
        && pairs().all(|(expected, given)| expected == "{}" || expected.eq_ignore_ascii_case(given));
    fits.then(|| pairs().filter(|(expected, _)| *expected == "{}").map(|(_, given)| given.clone()).collect())
}

fn check_version(call: &Call, release: Release) -> Result<(), Refusal> {
    let in_accept = || call.header("accept")?.split(';').find_map(|part| part.trim().strip_prefix("api-version="));
    let Some(version) = call.parameter("api-version").or_else(in_accept) else {
        // The service lets a read go without a version, but not a write.
        let message = format!("No api-version was supplied for the {} request.", call.method);
        return ensure(call.method == "GET", 400, "VssVersionNotSpecifiedException", message);
    };

    let invalid =
        || Refusal::new(400, "VssInvalidApiResourceVersionException", format!("'{version}' is no api-version."));
    let (number, preview) =
        version.split_once("-preview").map_or((version, None), |(number, rest)| (number, Some(rest)));
    let (major, minor) = number.split_once('.').ok_or_else(invalid)?;
    let number: (u32, u32) = major.parse().ok().zip(minor.parse().ok()).ok_or_else(invalid)?;
    let revision = match preview {
        None | Some("") => 0,
        Some(rest) => rest.strip_prefix('.').and_then(|digits| digits.parse().ok()).ok_or_else(invalid)?,
    };

    let in_range = number <= NEWEST_VERSION && revision <= release.revision();
    ensure(in_range, 400, "VssVersionOutOfRangeException", format!("The api-version {version} is out of range."))?;
    let needs_preview = matches!(release, Release::Preview(_)) && preview.is_none();
    let message = format!("The resource is in preview: ask for {version}-preview.");
    ensure(!needs_preview, 400, "VssInvalidPreviewVersionException", message)
}
