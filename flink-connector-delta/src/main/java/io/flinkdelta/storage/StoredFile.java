package io.flinkdelta.storage;

import org.apache.flink.annotation.Internal;

/** A file that exists, as a probe or a listing saw it. */
@Internal
public record StoredFile(String name, long size, long modificationTime) {}
