/** Opens, probes and lists files. The only package that touches Flink's file systems. */
package io.flinkdelta.storage;
