package io.flinkdelta.servers;

import java.io.File;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** Runs a NameNode and a DataNode on the loopback interface. */
public final class Hdfs {
    private Hdfs() {}

    /** Takes the NameNode's port. The blocks go into the working folder. */
    public static void main(String[] arguments) throws Exception {
        try (MiniDFSCluster cluster = new MiniDFSCluster.Builder(new Configuration(), new File("dfs").getAbsoluteFile())
                .nameNodePort(Integer.parseInt(arguments[0]))
                .build()) {
            cluster.waitActive();
            Thread.currentThread().join();
        }
    }
}
