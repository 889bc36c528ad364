//! What an owner has set up in the gateway, and the calls that went through it.

mod authorizations;
mod backup;
mod calls;
mod changes;
mod entries;
mod generations;
mod registry;

pub use self::authorizations::{Authorization, Authorized};
pub use self::backup::SavedEntry;
pub(crate) use self::backup::without_lost_files;
pub use self::calls::{CallRecord, Run};
pub use self::changes::{Changes, NewObject};
pub use self::entries::{
    AssetEntry, Authority, Binding, Bundle, Entry, Generation, Hidden, Imported, Member, OAuth,
    ResourceEntry, Sealed, ServerEntry, Spec, Target, ToolSource, Tools,
};
pub use self::registry::Registry;
