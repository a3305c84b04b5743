/** The Flink source: an enumerator that plans lazily and follows the log, and readers that ask it for splits. */
package io.flinkdelta.source;
