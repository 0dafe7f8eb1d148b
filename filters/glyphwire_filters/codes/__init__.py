"""Codes

Read barcodes, QR codes and Data Matrix codes, and the GS1 fields in them.
"""
