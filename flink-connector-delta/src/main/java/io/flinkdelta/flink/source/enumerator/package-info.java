/** The split enumerator. It plans files a little ahead of the readers, follows the log, and assigns splits. */
package io.flinkdelta.flink.source.enumerator;
