//! Tests of the whole product, as one binary so that it is linked once.

mod commission;
mod device;
mod display;
mod virtual_rig;
