package io.flinkdelta.format.parquet.metadata;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.error.UnsupportedException;
import java.io.InputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TList;
import shaded.parquet.org.apache.thrift.protocol.TMap;
import shaded.parquet.org.apache.thrift.protocol.TStruct;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/**
 * Parses Parquet's Thrift structures with limits. The library's own entry points allocate whatever length a list or a
 * string claims, and follow unknown fields to any depth.
 */
@Internal
public final class ThriftParser {
    /** Parquet's own structures are nested fewer than ten levels deep. */
    private static final int MAX_DEPTH = 64;

    /** Thrift reports an unknown enum constant as a missing field, and names the field only in its message. */
    private static final Pattern UNKNOWN_CONSTANT =
            Pattern.compile("Required field '(encoding|codec)' was not present");

    private ThriftParser() {}

    /**
     * Fills a structure from a stream that has at most {@code available} bytes.
     *
     * @param subject names the structure in errors
     */
    public static <T extends TBase<?, ?>> T read(T structure, InputStream bytes, int available, String subject) {
        try {
            structure.read(new DepthLimitedProtocol(bytes, Math.max(1, available)));
            return structure;
        } catch (TException | IndexOutOfBoundsException | NegativeArraySizeException | IllegalArgumentException e) {
            Matcher unknown = UNKNOWN_CONSTANT.matcher(String.valueOf(e.getMessage()));
            if (unknown.lookingAt()) {
                throw UnsupportedException.feature("%s names an unknown %s".formatted(subject, unknown.group(1)));
            }
            throw new FormatException(subject + " is damaged", e);
        }
    }

    private static final class DepthLimitedProtocol extends TCompactProtocol {
        private int depth;

        DepthLimitedProtocol(InputStream bytes, int available) throws TException {
            super(
                    new TIOStreamTransport(new TConfiguration(available, available, MAX_DEPTH), bytes),
                    available,
                    available);
        }

        private void enter() throws TException {
            if (++depth > MAX_DEPTH) {
                throw new TException("It is nested too deep");
            }
        }

        @Override
        public TStruct readStructBegin() throws TException {
            enter();
            return super.readStructBegin();
        }

        @Override
        public void readStructEnd() throws TException {
            depth--;
            super.readStructEnd();
        }

        @Override
        public TList readListBegin() throws TException {
            enter();
            return super.readListBegin();
        }

        @Override
        public void readListEnd() throws TException {
            depth--;
        }

        @Override
        public TMap readMapBegin() throws TException {
            enter();
            return super.readMapBegin();
        }

        @Override
        public void readMapEnd() throws TException {
            depth--;
        }

        /** Thrift begins a set by calling {@link #readListBegin}, which has counted it. */
        @Override
        public void readSetEnd() {
            depth--;
        }
    }
}
