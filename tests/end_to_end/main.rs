//! Tests of the whole product, as one binary so that it is linked once.

mod calibrating;
mod commands;
mod commission;
mod device;
mod display;
mod exploring;
mod support;
mod touching;
mod virtual_rig;
