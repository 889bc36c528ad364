//! Units of measure, however they are spelt.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// Each unit's folded spellings, separated by commas. The first is its name.
const UNITS: &str = "mal,x fach minute,minuten,min stunde,stunden,std,h tag,tage,tagen,tages,tg \
    woche,wochen monat,monate,monaten,monats jahr,jahre,jahren,jahres %,prozent grad,° \
    mm,millimeter cm,zentimeter m,meter,metern km,kilometer m2,quadratmeter,quadratmetern,qm \
    m3,kubikmeter,kubik a,are,aren ha,hektar,hektare,hektaren ml,milliliter dl,deziliter l,liter,litern,lt \
    mg,milligramm g,gramm kg,kilo,kilogramm,kilos dt,dezitonnen t,tonne,tonnen,to \
    franken,fr,chf,stutz rappen,rp euro,eur stuck,stk,st,anzahl,anz";

static NAMES: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let units = UNITS.split_whitespace().filter_map(|unit| Some((unit.split(',').next()?, unit)));
    units.flat_map(|(name, unit)| unit.split(',').map(move |spelling| (spelling, name))).collect()
});

/// The name of the unit that a folded word spells.
pub fn unit(folded: &str) -> Option<&'static str> {
    NAMES.get(folded).copied()
}
