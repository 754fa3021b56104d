package dev.composite.connectors.poll;

import dev.composite.store.StoreAddress;
import java.io.Serializable;
import org.apache.flink.api.connector.source.Boundedness;

/**
 * How a job reads its sources.
 *
 * @param boundedness bounded to read each source once, as a build does
 * @param fresh whether to forget what sources that are read by changes have kept
 */
public record ReadOptions(StoreAddress store, Boundedness boundedness, boolean fresh)
    implements Serializable {}
