/** Finds a table's versions, their times, and the log files that make up each snapshot. */
package io.flinkdelta.delta.log.discovery;
