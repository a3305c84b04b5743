package io.flinkdelta.format.variant.binary;

import org.apache.flink.annotation.Internal;

/**
 * Chooses the key ids and the encoding of the scalars of a value that is written part by part. Fields must come in the
 * key order of {@link MetadataCursor}.
 */
@Internal
public interface ValueWriter {
    /** The encoder that this writes to. The caller begins and ends objects, arrays and elements there. */
    VariantEncoder encoder();

    /** Begins a field whose key has this id in the value's stored metadata. */
    void storedField(int keyId);

    /** Begins a field whose key has this position among the names that the writer was created with. */
    void namedField(int position);

    void add(ValueCursor value);
}
