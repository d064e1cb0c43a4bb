"""Experiments: from one configuration file to scored submissions, on threads or on a cluster."""
