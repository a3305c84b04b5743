/**
 * Feeds Flink's full lookup cache. Flink holds the rows and shares them among the tasks of a TaskManager. This package
 * finds new versions, and reads them.
 */
package io.flinkdelta.flink.table.lookup;
