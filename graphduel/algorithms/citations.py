"""Who published each network."""

GCN = "Kipf and Welling, Semi-supervised classification with graph convolutional networks, 2017"
SAGE = "Hamilton, Ying and Leskovec, Inductive representation learning on large graphs, 2017"
GAT = "Veličković and others, Graph attention networks, 2018"
MLP = "Rumelhart, Hinton and Williams, Learning representations by back-propagating errors, 1986"
GAE = "Kipf and Welling, Variational graph auto-encoders, 2016"
DGI = "Veličković and others, Deep graph infomax, 2019"
DMON = "Tsitsulin, Palowitch, Perozzi and Müller, Graph clustering with graph neural networks, 2023"
NCN = "Wang, Yang and Zhang, Neural common neighbor with completion for link prediction, 2024"
GG = "Chen, Shen, Park and Priebe, Graph neural networks powered by encoder embedding, 2025"
CONVOLUTIONS = {"gcn": GCN, "sage": SAGE, "gat": GAT}
