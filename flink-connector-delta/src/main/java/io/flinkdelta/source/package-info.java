/** The Flink source: an enumerator that plans lazily, and readers that ask it for splits. */
package io.flinkdelta.source;
