package io.flinkdelta.flink.source.event;

import io.flinkdelta.flink.source.runtime.Execution;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.SourceEvent;

/** A reader of a DataStream program reports, before anything else, how the job runs. */
@Internal
public record ExecutionEvent(Execution execution) implements SourceEvent {}
