/** Reads the statistics of data files, and widens the bounds that writers truncate or round. */
package io.flinkdelta.delta.log.stats;
