/**
 * Every use of Flink that is not public API: reflection, stack inspection and class names. Each use checks that it
 * works, or refuses a Flink version that it was not tested on.
 */
package io.flinkdelta.flink.internals;
