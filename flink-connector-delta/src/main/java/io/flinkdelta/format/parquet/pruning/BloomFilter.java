package io.flinkdelta.format.parquet.pruning;

import io.flinkdelta.common.expr.ColumnBounds;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.format.parquet.encoding.ByteCursor;
import io.flinkdelta.format.parquet.metadata.ParquetFile;
import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import net.openhft.hashing.LongHashFunction;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** A column chunk's split-block bloom filter (BloomFilter.md of the Parquet format). It is fetched on first use. */
final class BloomFilter implements ColumnBounds.MembershipTest {
    private static final int[] SALTS = {
        0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d, 0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31
    };
    private static final int BLOCK_BYTES = SALTS.length * Integer.BYTES;
    private static final int MAX_HEADER_LENGTH = 64;

    private final ParquetFile file;
    private final ColumnMetaData chunk;

    /** Empty if the chunk has no usable filter. */
    private byte @Nullable [] blocks;

    BloomFilter(ParquetFile file, ColumnMetaData chunk) {
        this.file = file;
        this.chunk = chunk;
    }

    @Override
    public boolean mayContain(Constant value) {
        if (blocks == null) {
            blocks = fetch();
        }
        if (blocks.length == 0) {
            return true;
        }
        long hash = LongHashFunction.xx().hashBytes(plain(value));
        int block = (int) (((hash >>> 32) * (blocks.length / BLOCK_BYTES)) >>> 32) * BLOCK_BYTES;
        for (int word = 0; word < SALTS.length; word++) {
            int bit = ((int) hash * SALTS[word]) >>> 27;
            if ((ByteCursor.intAt(blocks, block + word * Integer.BYTES) >>> bit & 1) == 0) {
                return false;
            }
        }
        return true;
    }

    private byte[] plain(Constant value) {
        if (value instanceof Constant.OfBytes) {
            return Constant.bytes(value);
        }
        byte[] bytes = ByteBuffer.allocate(Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(Constant.number(value))
                .array();
        return chunk.getType() == Type.INT32 ? Arrays.copyOf(bytes, Integer.BYTES) : bytes;
    }

    private byte[] fetch() {
        long offset = chunk.getBloom_filter_offset();
        BloomFilterHeader header = file.readIndex(offset, MAX_HEADER_LENGTH, new BloomFilterHeader());
        if (header == null
                || !header.getAlgorithm().isSetBLOCK()
                || !header.getHash().isSetXXHASH()
                || !header.getCompression().isSetUNCOMPRESSED()
                || header.getNumBytes() % BLOCK_BYTES != 0) {
            return new byte[0];
        }
        ByteArrayInputStream bytes = file.indexBytes(offset, MAX_HEADER_LENGTH + header.getNumBytes());
        if (ParquetFile.parseIndex(bytes, header) == null
                || header.getNumBytes() < 0
                || bytes.available() < header.getNumBytes()) {
            return new byte[0];
        }
        return Arrays.copyOf(bytes.readAllBytes(), header.getNumBytes());
    }
}
