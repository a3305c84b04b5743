package io.flinkdelta.parquet;

import io.flinkdelta.model.FormatException;
import java.io.InputStream;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TList;
import shaded.parquet.org.apache.thrift.protocol.TMap;
import shaded.parquet.org.apache.thrift.protocol.TStruct;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/**
 * Parses the structures of the format. The library's own methods allocate whatever length a list or a string claims, and
 * follow unknown fields to any depth.
 */
final class Thrift {
    /** The format's own structures are under ten deep. */
    private static final int DEEPEST = 64;

    private Thrift() {}

    /**
     * Fills a structure from a stream that has at most so many bytes.
     *
     * @param subject what it is, for the error
     */
    static <T extends TBase<?, ?>> T read(T structure, InputStream bytes, int available, String subject) {
        try {
            structure.read(new Shallow(bytes, Math.max(1, available)));
            return structure;
        } catch (TException | IndexOutOfBoundsException | NegativeArraySizeException | IllegalArgumentException e) {
            throw new FormatException(subject + " is damaged, or names an encoding or a type that is not supported", e);
        }
    }

    private static final class Shallow extends TCompactProtocol {
        private int depth;

        Shallow(InputStream bytes, int available) throws TException {
            super(
                    new TIOStreamTransport(new TConfiguration(available, available, DEEPEST), bytes),
                    available,
                    available);
        }

        private void enter() throws TException {
            if (++depth > DEEPEST) {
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

        /** A set begins as a list does. */
        @Override
        public void readSetEnd() {
            depth--;
        }
    }
}
