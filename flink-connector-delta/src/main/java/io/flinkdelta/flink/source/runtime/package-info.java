/** Settings and failure handling that the enumerator and the readers share. */
package io.flinkdelta.flink.source.runtime;
