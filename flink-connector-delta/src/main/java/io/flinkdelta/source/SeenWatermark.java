package io.flinkdelta.source;

import org.apache.flink.api.connector.source.SourceEvent;

/** The highest watermark that the DDL's expression has given for a reader's rows. It comes before a request for a split. */
record SeenWatermark(long watermark) implements SourceEvent {}
