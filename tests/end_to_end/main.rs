//! Tests of the whole product, as one binary so that it is linked once.

mod display;
