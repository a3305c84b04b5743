package io.flinkdelta.format.variant.binary;

import org.apache.flink.annotation.Internal;

/**
 * Takes one value, part by part. For an object or an array, call {@link #begin}, then a method for a field or an
 * element before each child, and then {@link #endObject} or {@link #endArray}. Fields must come in the key order of
 * {@link MetadataCursor}.
 */
@Internal
public interface ValueWriter {
    /** Returns a mark to pass when this container ends. */
    int begin();

    void element();

    /** Begins a field whose key has this id in the value's stored metadata. */
    void storedField(int keyId);

    /** Begins a field whose key has this position among the names that the writer was created with. */
    void namedField(int position);

    void add(ValueCursor value);

    void endArray(int mark);

    void endObject(int mark);
}
