"""What every game stands on: records, kernels, dice, the contract and the batch."""
