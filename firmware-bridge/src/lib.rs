//! Drivers for machines that tap phones, behind one motion gate.
