//! Units of measure, however they are spelt.

/// Each unit's folded spellings, separated by commas. The first is its name.
const UNITS: &str = "mal,x fach minute,minuten,min stunde,stunden,std,h tag,tage,tagen,tages,tg \
    woche,wochen monat,monate,monaten,monats jahr,jahre,jahren,jahres %,prozent grad,° \
    mm,millimeter cm,zentimeter m,meter,metern km,kilometer m2,quadratmeter,quadratmetern,qm \
    m3,kubikmeter,kubik a,are,aren ha,hektar,hektare,hektaren ml,milliliter dl,deziliter l,liter,litern,lt \
    mg,milligramm g,gramm kg,kilo,kilogramm,kilos dt,dezitonnen t,tonne,tonnen,to \
    franken,fr,chf,stutz rappen,rp euro,eur stuck,stk,st,anzahl,anz";

/// The name of the unit that a folded word spells.
pub fn unit(folded: &str) -> Option<&'static str> {
    let mut units = UNITS.split_whitespace().map(|unit| unit.split(','));
    units.find(|spellings| spellings.clone().any(|spelling| spelling == folded))?.next()
}
