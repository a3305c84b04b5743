/** Temporary files, for data that may not fit the heap. */
package io.flinkdelta.common.spill;
