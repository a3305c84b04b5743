/** The source reader. It asks for splits, decodes them on a fetcher thread, and emits rows and watermarks. */
package io.flinkdelta.flink.source.reader;
